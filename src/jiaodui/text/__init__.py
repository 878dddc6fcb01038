"""Edits, sentences and scripts."""
