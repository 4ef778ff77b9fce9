"""Who may do what: access, and which team holds a graph."""
