"""Teams: their members, sharing and moving graphs, and what becomes of a graph when its author or team goes."""
