"""The Learn workspace, but for its table, which is in `table`."""
