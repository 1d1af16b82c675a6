"""The reveal game on the pixels of an image: the paper's section 3.1."""
