"""The rules of speech, for debates in statements and for rooms alike."""
