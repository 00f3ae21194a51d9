"""Structure and tables from data."""
