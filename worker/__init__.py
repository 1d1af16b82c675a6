"""The games, their debaters, and the job queue that plays them for the service."""
