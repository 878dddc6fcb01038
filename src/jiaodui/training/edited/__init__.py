"""Fits the rankers for edited text to a finished model."""
