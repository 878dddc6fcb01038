"""`jiaodui batch`: corrects a corpus with Ray Data."""
