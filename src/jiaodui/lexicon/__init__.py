"""Counts, idioms, known slips and word lists, for the model and the rules alike."""
