"""What defines a state folder: its schema and its default knobs."""
