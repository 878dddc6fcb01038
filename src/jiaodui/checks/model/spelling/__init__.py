"""Spelling: propose, verify, rank."""
