"""The debates between people of the paper's section 3.2."""
