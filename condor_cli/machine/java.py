"""What slots advertise of this machine's Java."""

import os

from condor_cli.classad.expr import Term
from condor_cli.config.detected import read_release
from condor_cli.config.knobs import Config

_ATTRIBUTES = {"JAVA_VERSION": "JavaVersion", "IMPLEMENTOR": "JavaVendor"}


def java_details(config: Config) -> dict[str, Term]:
    """They come from the `release` file of its installation, since Java is slow to start."""
    if java := config.text("JAVA"):
        home = os.path.dirname(os.path.dirname(os.path.realpath(java)))
        facts = read_release(f"{home}/release")
        return {_ATTRIBUTES[key]: text for key, text in facts.items() if key in _ATTRIBUTES}
    return {}
