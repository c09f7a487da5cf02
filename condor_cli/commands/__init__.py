"""The entry points, one module a tool."""

import gc

# Here, so that it comes before Click's import: neither modules nor long columns hold garbage
# cycles, and both are costly to scan.
gc.set_threshold(200_000)
