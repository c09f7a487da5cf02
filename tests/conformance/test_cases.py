"""Every transcript in this folder, replayed against the installed commands."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.terminal import SCRIPTS

HERE = Path(__file__).parent
CASES = sorted(HERE.rglob("*.t"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(case.relative_to(HERE)))
def test_case(case):
    result = subprocess.run(
        [sys.executable, HERE / "run", "-v", case],
        env={**os.environ, "PATH": SCRIPTS + os.pathsep + os.environ["PATH"]},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
