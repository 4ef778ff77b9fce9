"""What the calls of models cost: writing it down, adding it up, and keeping it within budgets."""
