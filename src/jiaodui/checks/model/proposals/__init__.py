"""Changes worth a closer look: from the character head, the tagger and the word lists."""
