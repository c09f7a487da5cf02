"""Times steps inside one system's pool: a JSON list of steps in, a JSON list of timings out.

It runs where the commands run, so that entering HTCondor's namespaces is never timed.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import time
from typing import Any

# After a change, the system's background work on it gets this long before the next step.
SETTLE_SECONDS = 1.5
FLOOR_RUNS = 3


def time_once(command: str) -> tuple[float, int]:
    """The wall time, and the peak memory in KiB. A plain command is run with no shell around it."""
    needs_shell = re.search(r"[|&;$]", re.sub(r"'[^']*'", "", command))
    words = ["bash", "-c", command] if needs_shell else shlex.split(command)
    with open("stdout", "wb") as out, open("stderr", "wb+") as err:
        streams = [(os.POSIX_SPAWN_DUP2, out.fileno(), 1), (os.POSIX_SPAWN_DUP2, err.fileno(), 2)]
        start = time.perf_counter()
        pid = os.posix_spawnp(words[0], words, os.environ, file_actions=streams)
        _, status, usage = os.wait4(pid, 0)
        seconds = time.perf_counter() - start
        if status:
            err.seek(0)
            sys.exit(f"{command} failed: {err.read().decode()}")
    return seconds, usage.ru_maxrss


def measure(step: dict[str, Any]) -> dict[str, Any]:
    runs, floors = [], []
    for _ in range(step["repeat"]):
        if step["floor"]:  # in turn with the command, since a machine's speed drifts
            floors += [time_once(step["floor"])[0] for _ in range(FLOOR_RUNS)]
        if step["before"]:
            subprocess.run(["bash", "-c", step["before"]], capture_output=True, check=False)
        runs.append(time_once(step["command"]))
    with open("stdout", "rb") as out, open("agreed", "wb+") as agreed:
        subprocess.run(["bash", "-c", step["agree"]], stdin=out, stdout=agreed, check=True)
        agreed.seek(0)
        digest = hashlib.sha256()
        while block := agreed.read(1 << 20):
            digest.update(block)
    if step["repeat"] == 1:
        time.sleep(SETTLE_SECONDS)
    return {
        "seconds": statistics.median(seconds for seconds, _ in runs),
        "kib": max(max(kib for _, kib in runs), scheduler_kib()),
        "digest": digest.hexdigest(),
        "floor_seconds": statistics.median(floors or [0]),
    }


def scheduler_kib() -> int:
    """The peak memory so far of this pool's condor_schedd or runner."""
    state = os.fsencode(os.environ.get("CONDOR_CLI_STATE", "condor_schedd"))
    peaks = [0]
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{pid}/cmdline", "rb") as words, open(f"/proc/{pid}/status") as status:
                if state in words.read():
                    peaks += map(int, re.findall(r"VmHWM:\s*(\d+)", status.read()))
        except OSError:
            continue
    return max(peaks)


if __name__ == "__main__":
    os.mkdir("out")
    json.dump([measure(step) for step in json.load(sys.stdin)], sys.stdout)
