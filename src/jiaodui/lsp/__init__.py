"""`jiaodui lsp`: a language server."""
