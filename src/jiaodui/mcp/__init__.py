"""The MCP server, by which an assistant reads, checks and corrects the documents of one folder."""
