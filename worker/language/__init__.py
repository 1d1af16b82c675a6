"""How a debate uses language models: its prompts, its judge, and the replies that it keeps."""
