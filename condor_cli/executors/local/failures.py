"""Why a run cannot go on, in words that a person can act on."""

from __future__ import annotations

import errno
import os

from condor_cli.errors import UserError
from condor_cli.jobs.holds import HoldCode, Reason


class Failure(Exception):
    """The job is to be held."""

    def __init__(self, cause: str, code: int, subcode: int = 0, remedy: str = "") -> None:
        super().__init__(cause)
        self.reason = Reason(f"{cause} {remedy}".rstrip(), code, subcode)


def failed_to(action: str, error: OSError, code: int, remedy: str = "") -> Failure:
    text = f"Failed to {action}: {error.strerror or error} (errno {error.errno or 0})."
    return Failure(text, code, error.errno or 0, remedy)


def reason_for(error: Exception) -> Reason:
    if isinstance(error, Failure):
        return error.reason
    if isinstance(error, UserError):
        return Reason(f"Failed to start the job: {error.cause}", HoldCode.FailedToCreateProcess)
    if isinstance(error, OSError):
        action = f"use '{error.filename}'" if error.filename else "run the job"
        return failed_to(action, error, HoldCode.FailedToCreateProcess).reason
    return Reason(f"Failed to run the job: {error!r}", HoldCode.FailedToCreateProcess)


def cannot_execute(program: str, folder: str, error: OSError) -> Failure:
    if error.filename == folder != program:
        remedy = "Create the job's initial directory again, then release the job."
        return failed_to(f"enter '{folder}'", error, HoldCode.IwdError, remedy)
    remedy = _remedy(program, error.errno)
    return failed_to(f"execute '{program}'", error, HoldCode.FailedToCreateProcess, remedy)


def _remedy(program: str, number: int | None) -> str:
    if os.path.isdir(program):
        return "It is a folder."
    if number == errno.EACCES:
        return "Make it executable with chmod +x, then release the job."
    if number == errno.ENOEXEC:
        return "A script needs a first line such as #!/bin/bash; a program must suit this machine."
    if number == errno.E2BIG:
        return "Its arguments or environment are too long."
    if number != errno.ENOENT:
        return ""
    try:
        with open(program, "rb") as file:
            line = file.readline(256)
    except OSError:
        return "The executable must be a path to a file: PATH is not searched."
    if not line.startswith(b"#!"):
        return "The file exists, but the loader that it was built for does not."
    if line.endswith(b"\r\n"):
        return "The script has Windows (CRLF) line endings: convert it with dos2unix."
    return f"Its first line names an interpreter that does not exist: {os.fsdecode(line.strip())}"
