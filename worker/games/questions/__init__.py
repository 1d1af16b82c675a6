"""What all debates about a question in words have in common."""
