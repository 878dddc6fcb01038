"""`jiaodui app`: the page as one user's own program."""
