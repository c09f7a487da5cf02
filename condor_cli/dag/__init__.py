"""DAG files, and what follows from each node's events."""
