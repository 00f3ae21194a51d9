"""Counts of the rows of a table, by the states of some of its columns."""
