"""The rules that a user writes."""
