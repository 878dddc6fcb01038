"""Sentences in, edits out."""
