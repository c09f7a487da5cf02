"""A fresh pool of ours, or of real HTCondor's, in which to run a scenario."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple

from scenarios import FLOOR, Scenario

HERE = Path(__file__).resolve().parent
PEER = HERE.parent / "tests" / "peers" / "htcondor-peer"
CONTAINER_PEER = PEER.with_name("container-peer")
CONFIG = """\
NETWORK_HOSTNAME = peer
UID_DOMAIN = peer
NUM_CPUS = 2
MEMORY = 4096
MAX_JOBS_PER_SUBMISSION = 1000000
MAX_JOBS_PER_OWNER = 2000000
MAX_HISTORY_LOG = 2000000000
"""
SNAKEMAKE = "snakemake==9.27.2"
SNAKEMAKE_PLUGIN = "snakemake-executor-plugin-htcondor==0.3.0"

Shell = tuple[list[str], dict[str, str]]


class Timing(NamedTuple):
    seconds: float
    kib: int
    digest: str
    floor_seconds: float  # Python's start with Click, if the step's target is relative to that


@contextmanager
def condor_cli(top: Path) -> Iterator[Shell]:
    """The commands that are installed beside this Python."""
    path = os.pathsep.join([str(Path(sys.executable).parent), "/usr/bin", "/bin"])
    env = {"PATH": path, "HOME": str(top), "USER": "alice", "TZ": "UTC"}
    env |= {"CONDOR_CLI_STATE": str(top / "state"), "CONDOR_CONFIG": str(top / "config")}
    try:
        yield [sys.executable], env
    finally:
        subprocess.run(["condor_off", "-fast"], env=env, capture_output=True, check=False)


@contextmanager
def condor_cli_with_containers(top: Path) -> Iterator[Shell]:
    subprocess.run([CONTAINER_PEER, "install"], stdout=subprocess.DEVNULL, check=True)
    with condor_cli(top) as (python, env):
        yield [str(CONTAINER_PEER), "run", *python], env


@contextmanager
def htcondor(top: Path) -> Iterator[Shell]:
    env = {**os.environ, "PEER_POOL": top.name}
    try:
        subprocess.run([PEER, "start", top / "config"], env=env, check=True)
        # Its slot is known a little later than its scheduler, and that wait is not to be timed.
        ready = 'until [ -n "$(condor_status -af Name)" ]; do sleep 0.2; done'
        subprocess.run([PEER, "run", "bash", "-c", ready], cwd=top, env=env, check=True)
        yield [str(PEER), "run", "python3"], env
    finally:
        subprocess.run([PEER, "stop"], env=env, check=False)


def install_clients(venv: Path) -> None:
    """Both systems get HTCondor's own Python if it is installed: only its wheel can reach it."""
    python = subprocess.check_output([PEER, "python"], text=True).strip()
    has_bindings = os.path.exists(python)
    python = python if has_bindings else sys.executable
    subprocess.run([python, "-m", "venv", "--system-site-packages", venv], check=True)
    install = [str(venv / "bin" / "pip"), "install", "-q"]
    subprocess.run([*install, SNAKEMAKE, *([] if has_bindings else ["htcondor"])], check=True)
    subprocess.run([*install, "--no-deps", SNAKEMAKE_PLUGIN], check=True)


def measure(
    scenario: Scenario, system: Callable[[Path], AbstractContextManager[Shell]]
) -> list[Timing]:
    # HTCondor's pool sees only /tmp and /var/tmp, and its DAGMan refuses /tmp.
    with tempfile.TemporaryDirectory(prefix="bench", dir="/var/tmp") as name:
        top, work = Path(name), Path(name, "work")
        top.chmod(0o755)
        work.mkdir()
        work.chmod(0o777)
        (top / "config").write_text(CONFIG + scenario.config)
        stopwatch = shutil.copy(HERE / "stopwatch.py", top)
        for file, text in scenario.files.items():
            (work / file).write_text(text)
        floor = "" if system is htcondor else FLOOR.command
        steps = json.dumps(
            [
                step._asdict() | {"floor": floor if step.is_relative_to_python else ""}
                for step in scenario.steps
            ]
        ).encode()
        if scenario.uses_bindings:
            install_clients(top / "clients")
        with system(top) as (python, env):
            if scenario.uses_bindings and system is condor_cli:
                python = ["condor_env", *python]
            output = subprocess.check_output([*python, stopwatch], input=steps, cwd=work, env=env)
    return [Timing(**timing) for timing in json.loads(output)]
