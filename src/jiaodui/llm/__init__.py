"""The user's own LLM as a second reader. Nothing here is sent anywhere unless they name one."""
