"""Language models: those behind a server, and those that this process runs."""
