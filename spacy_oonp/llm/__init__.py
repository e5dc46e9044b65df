"""Have a language model write weak records, through an OpenAI-compatible server."""
