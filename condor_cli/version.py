"""Our version, and the HTCondor release whose behaviour we follow."""

from __future__ import annotations

import os

VERSION = "0.1.0"
HTCONDOR_VERSION = "25.7.2"

CONDOR_VERSION = f"$CondorVersion: {HTCONDOR_VERSION} 2027-01-02 BuildID: condor-cli-{VERSION} $"
CONDOR_PLATFORM = f"$CondorPlatform: {os.uname().machine.upper()}-{os.uname().sysname} $"
BANNER = f"{CONDOR_VERSION}\n{CONDOR_PLATFORM}\ncondor-cli {VERSION}"
