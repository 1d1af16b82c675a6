"""Experiments as people send and read them: requests, tables, exports and the report."""
