"""The clique tree, for one exact query."""
