"""Who may do what: access, membership, and which team holds a graph."""
