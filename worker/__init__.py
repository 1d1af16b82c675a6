"""The game: its rules, its searches, and the job queue that plays it for the service."""
