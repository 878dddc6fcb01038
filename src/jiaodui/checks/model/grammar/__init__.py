"""The grammar checker: a tagger proposes, masked prediction fills and verifies, a ranker decides."""
