"""How a published graph is used: its runs, what they cost, and figures by day."""
