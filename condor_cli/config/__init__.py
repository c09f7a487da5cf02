"""Knobs, and where they come from."""
