"""病句: faults of a whole sentence that have a pattern. A file for each kind that grammars name."""
