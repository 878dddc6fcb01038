"""Word and Excel files, edited in their XML so that nothing else in them is lost."""
