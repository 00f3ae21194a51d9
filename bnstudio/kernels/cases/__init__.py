"""Exact inference in every row of a table of cases, where most nodes are known."""
