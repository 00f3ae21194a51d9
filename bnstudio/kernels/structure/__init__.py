"""Scores of families, and the searches for a graph that use them."""
