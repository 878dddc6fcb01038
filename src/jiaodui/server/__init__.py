"""`jiaodui serve`: a web page, LanguageTool's API and our own."""
