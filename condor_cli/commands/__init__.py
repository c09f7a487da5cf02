"""The entry points, one module a tool."""

import gc

from condor_cli.loading import deferred

# Here, so that it comes before Click's import: neither modules nor long columns hold garbage
# cycles, and scanning them adds 5 to 10% to a command's time.
gc.set_threshold(200_000)

# Click needs `inspect` only to lay out help, and `uuid` for a type of option that no tool has.
# Loading them would add a seventh to a short command's time.
with deferred("inspect"), deferred("uuid", "UUID"):
    import click  # noqa: F401
