"""The knobs that have a value before any file sets one."""

from __future__ import annotations

import os
from functools import cache

from condor_cli.state import DEFINITIONS

DEFAULTS_FILE = os.path.join(DEFINITIONS, "defaults.conf")


@cache
def default_knobs() -> dict[str, tuple[str, str]]:
    """Name and text by lower-case name. Every command pays for this, so it skips the reader."""
    with open(DEFAULTS_FILE, "rb") as file:
        lines = file.read().decode().splitlines()
    pairs = (line.split("=", 1) for line in lines if line and line[0] != "#")
    return {name.strip().lower(): (name.strip(), text.strip()) for name, text in pairs}
