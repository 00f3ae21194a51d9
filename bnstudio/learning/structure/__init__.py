"""The graph from data. `search` is the entry point; a graph here is a list of parent places for each node."""
