"""Files to prose and back."""
