"""`jiaodui adapt`: tunes a finished model to a field, from its text alone or from corrected pairs."""
