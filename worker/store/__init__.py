"""Everything that is kept in Redis: jobs, rooms and judges."""
