"""Results as people read them: tables, figures, exports and an experiment's report."""
