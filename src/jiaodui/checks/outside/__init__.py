"""Turns corrections from outside (an LLM's reply, `fix --from`, an MCP client) into findings, trusting none of them."""
