"""Which edits may be written unseen. `judge` decides, and each other module knows one way for the text to be right."""
