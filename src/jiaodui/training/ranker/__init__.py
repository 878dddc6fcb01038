"""Fits the triage, the ranker, their tables and the thresholds to an encoder."""
