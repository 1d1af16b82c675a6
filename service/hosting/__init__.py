"""Starting, restarting and stopping the processes that make up the service."""
