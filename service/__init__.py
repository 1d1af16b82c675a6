"""The HTTP API, its pages and client, and the `debate` command."""
