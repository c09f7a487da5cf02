"""What defines a state folder: its schema and its default knobs."""

import os

DEFINITIONS = os.path.dirname(__file__)
