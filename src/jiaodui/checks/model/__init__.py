"""Spelling and grammar by a trained model."""
