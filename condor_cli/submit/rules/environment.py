"""The job's variables: its own, over those that `getenv` copies from the submitter."""

from __future__ import annotations

from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import partial

from condor_cli.jobs.environment import join_environment, read_environment
from condor_cli.submit.page import Job, Page
from condor_cli.submit.values import words

_TRUTHS = {"true": "*", "1": "*", "false": "", "0": ""}


def apply(page: Page) -> None:
    page.run(partial(_environment, {}))


def _environment(inherited: dict[str, dict[str, str]], job: Job) -> None:
    """`inherited` remembers the quoted entries for each text of `getenv`."""
    patterns = job.text("getenv")
    if patterns not in inherited:
        inherited[patterns] = _quoted(_copied(job, patterns))
    # Without an "=", `env` is some macro of the user's own.
    name = "env" if not job.text("environment") and "=" in job.text("env") else "environment"
    entries = inherited[patterns] | _quoted(job.read(name, read_environment, {}))
    job["Environment"] = " ".join([entries[name] for name in sorted(entries)])


def _quoted(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: join_environment({name: value}) for name, value in variables.items()}


def _copied(job: Job, text: str) -> Mapping[str, str]:
    environ = job.submitter.environ
    text = _TRUTHS.get(text.lower(), text)
    if text.lower() in ("yes", "no", "t", "f"):
        job.hint(
            "getenv", f"getenv = {text} copies only a variable so named.", "Write true or false."
        )
    if text == "*" and not job.config.flag("SUBMIT_ALLOW_GETENV"):
        raise job.error("getenv", "SUBMIT_ALLOW_GETENV forbids getenv = true.", "List the names.")
    if text in ("*", ""):
        return environ if text else {}
    patterns = words(text.lower().replace(";", " "))
    refused = [pattern[1:] for pattern in patterns if pattern[0] == "!"]
    wanted = [pattern for pattern in patterns if pattern[0] != "!"] or ["*"]

    def fits(name: str, patterns: list[str]) -> bool:
        return any(fnmatchcase(name.lower(), pattern) for pattern in patterns)

    return {k: v for k, v in environ.items() if fits(k, wanted) and not fits(k, refused)}
