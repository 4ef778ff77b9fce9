"""A run step by step: what each did, who may see it, and running one again."""
