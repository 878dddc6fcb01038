"""Fits the ranker that decides on a spelling model's proposals."""
