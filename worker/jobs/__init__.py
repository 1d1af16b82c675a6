"""The job store in Redis, and the Celery workers that play what it holds."""
