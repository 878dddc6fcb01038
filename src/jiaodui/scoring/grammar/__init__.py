"""The grammar metrics: word-level MaxMatch, character-level F0.5, and both by type of error."""
