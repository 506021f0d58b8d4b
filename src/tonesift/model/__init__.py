"""A fitted recipe: fit, score, explain, save, load."""
