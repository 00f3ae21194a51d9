"""The table preview: what was read from a file, and the editors of its recipe."""
