"""What narrows a search of knowledge: labels, and exact codes in the question."""
