"""The Celery workers that play what the store holds."""
