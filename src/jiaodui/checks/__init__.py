"""What looks for mistakes: the model, the rules and the glossary."""
