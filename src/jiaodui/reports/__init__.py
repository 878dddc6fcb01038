"""Findings and scores, for a screen or a program."""
