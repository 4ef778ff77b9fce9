"""What a graph means and how it runs: plain asyncio, with no Django and no knowledge of any node type."""
