"""Slots, and which job goes to which. Nothing here reads the queue or starts a process."""
