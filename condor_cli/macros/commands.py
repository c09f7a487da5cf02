"""Running a program for the text that it prints."""

from __future__ import annotations

from collections.abc import Mapping

from condor_cli.errors import Origin, UserError
from condor_cli.text import decode


def command_output(
    command: str, folder: str, environ: Mapping[str, str], where: Origin | None
) -> str:
    """The standard output of a command line. Quotes group words, and no shell is involved."""
    import shlex
    import subprocess

    try:
        words = shlex.split(command)
        if not words:
            raise UserError("there is no command to run.", where)
        done = subprocess.run(
            words, cwd=folder or None, env=environ, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
        )
    except OSError as error:
        raise UserError(f"cannot run {command}: {error.strerror}.", where) from None
    except ValueError as error:
        raise UserError(f"cannot run {command}: {error}.", where) from None
    if done.returncode:
        raise UserError(f"{command} failed, with exit status {done.returncode}.", where)
    return decode(done.stdout, command)
