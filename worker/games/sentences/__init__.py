"""The reveal game whose items are the sentences of a passage."""
