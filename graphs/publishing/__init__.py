"""Publishing a graph: its releases, its public link, and code that calls it."""
