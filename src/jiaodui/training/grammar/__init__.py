"""What the grammar check learns from: tags for real pairs, and made-up slips."""
