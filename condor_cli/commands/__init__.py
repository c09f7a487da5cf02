"""The entry points, one module a tool."""

import gc

from condor_cli.loading import import_deferring

# Here, so that it comes before Click's import: neither modules nor long columns hold garbage
# cycles, and scanning them adds 5 to 10% to a command's time.
gc.set_threshold(200_000)

# Click uses `inspect` only to lay out help, and it takes a tenth of a short command's time to load.
import_deferring("click", needed_later="inspect")
