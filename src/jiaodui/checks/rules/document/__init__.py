"""Rules that check a document against itself. docs/self-checks.md describes them."""
