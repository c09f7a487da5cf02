"""Writing and reading job event logs."""
