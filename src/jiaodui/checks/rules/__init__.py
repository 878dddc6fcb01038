"""What a standard or a table settles. Each module here is a family, and lists its `RULES`."""
