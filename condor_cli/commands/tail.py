"""condor_tail."""

from __future__ import annotations

import os
import sys
import time
from contextlib import ExitStack
from typing import BinaryIO

import click

from condor_cli.classad.ad import Ad
from condor_cli.commands.dialect import CondorCommand, option
from condor_cli.commands.options import pool_options
from condor_cli.errors import UserError
from condor_cli.executors.local.layout import STDERR, STDOUT, Layout, Stream, scratch_folder
from condor_cli.jobs.ids import JobId, format_id, job_id, parse_id
from condor_cli.jobs.status import ACTIVE, FINISHED
from condor_cli.pool.pool import Pool, open_pool

_PAUSE_SECONDS = 0.2


@click.command("condor_tail", cls=CondorCommand)
@option("-f[ollow]", is_flag=True, help="Go on printing what is added, until the run ends.")
@option(
    "-m[axbytes]",
    type=click.IntRange(0),
    default=1024,
    metavar="COUNT",
    help="Start this many bytes before the end of each file. The default is 1024.",
)
@option("-s[tderr]", "errors", is_flag=True, help="Show standard error instead of output.")
@option("-no[-stdout]", "no_output", is_flag=True, help="Do not show standard output.")
@option("-a[uto-retry]", "patient", is_flag=True, help="Wait for the job to start.")
@pool_options
@click.argument("job", metavar="CLUSTER[.PROC]")
@click.argument("files", nargs=-1, metavar="[FILE]...")
def main(
    follow: bool,
    maxbytes: int,
    errors: bool,
    no_output: bool,
    patient: bool,
    job: str,
    files: tuple[str, ...],
) -> None:
    """Show the end of a running job's output, or of files in its working folder."""
    wanted, pool = named_job(job), open_pool()
    layout = running_layout(pool, wanted, patient=patient)
    streams = [STDERR] if errors else [] if no_output or files else [STDOUT]
    paths = [_stream_path(layout, stream) for stream in streams]
    paths += [os.path.join(layout.folder, name) for name in files]
    with ExitStack() as stack:
        opened = [stack.enter_context(_open_at_tail(path, maxbytes)) for path in paths]
        while True:
            # Asked first, so that the last read comes after the last write.
            goes_on = follow and _scratch_of(pool, wanted) == layout.scratch
            for file in opened:
                while chunk := file.read(1 << 16):
                    sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()
            if not goes_on:
                return
            time.sleep(_PAUSE_SECONDS)


def named_job(word: str) -> JobId:
    """A cluster stands for its first job."""
    numbers = parse_id(word)
    if numbers is None:
        raise UserError(f"{word} is not a job id.", remedy="Give one such as 12.0.")
    return job_id(numbers[0], numbers[1] or 0)


def running_layout(pool: Pool, job: JobId, *, patient: bool) -> Layout:
    while True:
        queued, claim = pool.queue.fetch([job]), pool.claims("local").get(job)
        ad = queued.ad(0) if queued else Ad()
        if not queued or ad["JobStatus"] in FINISHED:
            raise UserError(
                f"job {format_id(job)} has finished, or was never in the queue.",
                remedy=f"To see where its output is: condor_history {format_id(job)} -af Iwd Out",
            )
        started = ad.integer("JobCurrentStartExecutingDate") >= ad.integer("JobCurrentStartDate")
        if claim and ad["JobStatus"] in ACTIVE and started:
            ad.update({n[10:]: term for n, term in ad.items() if n.startswith("MATCH_EXP_")})
            scratch = scratch_folder(pool.folder.execute, claim.details["token"])
            return Layout(ad, scratch, sandboxed=claim.details["sandboxed"])
        if not patient:
            raise UserError(
                f"job {format_id(job)} is not running on this machine.",
                remedy="Add -auto-retry to wait for it to start.",
            )
        time.sleep(_PAUSE_SECONDS)


def _scratch_of(pool: Pool, job: JobId) -> str | None:
    pool.revive()
    claim = pool.claims("local").get(job)
    return scratch_folder(pool.folder.execute, claim.details["token"]) if claim else None


def _stream_path(layout: Layout, stream: Stream) -> str:
    path = layout.live_path(stream)
    if path == os.devnull:
        command = "output" if stream is STDOUT else "error"
        raise UserError(
            f"the job keeps no standard {command}.", remedy=f"Submit it with: {command} = FILE"
        )
    if not os.path.exists(path):
        time.sleep(_PAUSE_SECONDS)  # a job is marked as running just before its files are made
    return path


def _open_at_tail(path: str, count: int) -> BinaryIO:
    if not os.path.isfile(path):
        raise UserError(f"the job has no file {path}.")
    file = open(path, "rb")  # noqa: SIM115
    file.seek(max(0, os.fstat(file.fileno()).st_size - count))
    return file
