"""The queue database. The only SQL."""
