"""Fits the rankers that decide on a model's proposals."""
