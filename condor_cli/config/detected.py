"""Knobs that describe this machine and process. Each is found only when it is asked for."""

import os
import pwd
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import takewhile

from condor_cli.config import cgroups
from condor_cli.config.programs import find_program
from condor_cli.files import read_lines
from condor_cli.version import HTCONDOR_VERSION

if sys.platform == "darwin":  # elsewhere it would only add a millisecond to every command
    import platform

_ARCHES = {"x86_64": "X86_64", "amd64": "X86_64", "i386": "INTEL", "i686": "INTEL"}
_DISTRIBUTIONS = {
    "almalinux": "AlmaLinux",
    "amzn": "AmazonLinux",
    "centos": "CentOS",
    "opensuse-leap": "openSUSE",
    "rhel": "RedHat",
}


def physical_cpus(cpus: Iterable[int]) -> int:
    siblings = "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list"
    return len({"".join(read_lines(siblings % cpu)) or cpu for cpu in cpus})


def cpus_limit(cpus: int, environ: Mapping[str, str]) -> int:
    """As many of the CPUs as OpenMP, a Slurm allocation and the control groups allow."""
    limits = (_number(environ, name) for name in ("OMP_THREAD_LIMIT", "SLURM_CPUS_ON_NODE"))
    return min([cpus, *filter(None, limits), *cgroups.cpu_limits()])


def memory_mib(environ: Mapping[str, str]) -> int:
    """Physical memory, or what a Slurm allocation or a control group allows, if that is less."""
    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    allocations = (
        _number(environ, "SLURM_MEM_PER_NODE"),
        _number(environ, "SLURM_MEM_PER_CPU") * _number(environ, "SLURM_CPUS_ON_NODE"),
        _number(environ, "SLURM_MEM_PER_GPU") * _number(environ, "SLURM_GPUS_ON_NODE"),
    )
    limits = (limit >> 20 for limit in (physical, *cgroups.memory_limits().values()))
    return min([*limits, *filter(None, allocations)])


def given_gpus(environ: Mapping[str, str]) -> list[str] | None:
    """The numbers or UUIDs of the GPUs that are this user's. None means all."""
    visible = environ.get("CUDA_VISIBLE_DEVICES")
    if visible is None:
        given_none = "SLURM_JOB_ID" in environ and "SLURM_GPUS_ON_NODE" not in environ
        return [] if given_none else None
    # CUDA stops at the first word that names no GPU, such as -1 or NoDevFiles.
    words = (word.strip() for word in visible.split(","))
    valid = takewhile(lambda word: word.isdecimal() or word.startswith(("GPU-", "MIG-")), words)
    return list(dict.fromkeys(valid))


def _number(environ: Mapping[str, str], name: str) -> int:
    text = environ.get(name, "")
    return int(text) if text.isdecimal() else 0


def read_release(path: str) -> dict[str, str]:
    """The `NAME="value"` lines in which a system or a Java describes itself, if the file exists."""
    fields = (line.strip().partition("=") for line in read_lines(path) if line[:1] != "#")
    return {name: _unquoted(value) for name, equals, value in fields if equals}


def _unquoted(value: str) -> str:
    text = value[1:-1] if value.startswith(('"', "'")) else value
    return re.sub(r"\\(\W)", r"\1", text) if "\\" in text else text


@cache
def _system() -> tuple[str, int, int, str]:
    """The operating system's short name, major and minor version, and long name."""
    if sys.platform == "darwin":
        version = platform.mac_ver()[0]
        name, long_name = "macOS", f"macOS {version}"
    else:
        release = read_release("/etc/os-release") or read_release("/usr/lib/os-release")
        identifier, version = release.get("ID", "linux"), release.get("VERSION_ID", "")
        name = _DISTRIBUTIONS.get(identifier, identifier.capitalize())
        long_name = release.get("PRETTY_NAME", name).partition(" (")[0]
    major, minor, *_ = [int(part) for part in version.split(".") if part.isdecimal()] + [0, 0]
    return name, major, minor, long_name


def user_name() -> str:
    """As `getpass` finds it, without loading the terminal code that comes with that."""
    names = map(os.environ.get, ("LOGNAME", "USER", "LNAME", "USERNAME"))
    try:
        return next(filter(None, names), None) or pwd.getpwuid(os.getuid()).pw_name
    except KeyError:  # a container's user may have no name
        return str(os.getuid())


def _condor_home() -> str:
    home = os.path.expanduser("~condor")
    return home if os.path.isabs(home) else ""


DETECTED: dict[str, Callable[[], object]] = {
    "ARCH": lambda: _ARCHES.get(os.uname().machine, os.uname().machine),
    "JAVA": lambda: find_program("java", [*os.get_exec_path(), "/usr/bin"]),
    "CONDOR_VERSION": lambda: HTCONDOR_VERSION,
    "OPSYS": lambda: "macOS" if os.uname().sysname == "Darwin" else os.uname().sysname.upper(),
    "OPSYSANDVER": lambda: f"{_system()[0]}{_system()[1]}",
    "OPSYSLEGACY": lambda: "OSX" if os.uname().sysname == "Darwin" else os.uname().sysname.upper(),
    "OPSYSLONGNAME": lambda: _system()[3],
    "OPSYSMAJORVER": lambda: _system()[1],
    "OPSYSNAME": lambda: _system()[0],
    "OPSYSSHORTNAME": lambda: _system()[0],
    "OPSYSVER": lambda: _system()[1] * 100 + _system()[2],
    "PID": os.getpid,
    "PPID": os.getppid,
    "REAL_GID": os.getgid,
    "REAL_UID": os.getuid,
    "TILDE": _condor_home,
    "UNAME_ARCH": lambda: os.uname().machine,
    "UNAME_OPSYS": lambda: os.uname().sysname,
    "USERNAME": user_name,
}
