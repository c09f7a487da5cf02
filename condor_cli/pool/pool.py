"""A pool: one state folder, with its configuration and its queue."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from condor_cli.classad.eval.usermaps import using_maps
from condor_cli.config import pool_context
from condor_cli.config.detected import user_name
from condor_cli.config.folder import StateFolder
from condor_cli.config.knobs import Config, load_config
from condor_cli.errors import Hint, UserError
from condor_cli.files import remove_file
from condor_cli.jobs.ids import JobId
from condor_cli.jobs.selection import EVERY, Selection
from condor_cli.pool import standby, wakeup
from condor_cli.pool.host import share_with_this_host
from condor_cli.process.forwarding import CREDENTIALS_FILE
from condor_cli.store import outbox, runner_state
from condor_cli.store.claims import Claim, read_claims
from condor_cli.store.database import Database
from condor_cli.store.jobs import JobTable
from condor_cli.store.notices import post_notices
from condor_cli.store.queue import Queue

if TYPE_CHECKING:
    from condor_cli.pool.transaction import Transaction

_MOST_WARNINGS = 5


class OldRunnerError(UserError):
    """The pool is served by a runner of format 1, which cannot hand its jobs over."""


class Pool:
    """An open state folder. Close it, or use it in a `with` statement.

    Its warnings go to `on_hint`, never with the write lock held; without one they gather in
    `hints`. In the runner's own pool (`is_runner`), transactions wake nobody, and
    leave users' files to the caller.
    """

    def __init__(
        self,
        folder: StateFolder,
        *,
        is_runner: bool = False,
        on_hint: Callable[[Hint], object] | None = None,
    ) -> None:
        self.folder = folder
        self.is_runner = is_runner
        self.hints: list[Hint] = []
        self.warn = on_hint or self.hints.append
        with ExitStack() as opened:
            opened.callback(os.close, share_with_this_host(folder))
            self.database = Database(folder.path, self._may_migrate, self.warn)
            opened.callback(self.database.close)
            self.queue = Queue(self.database)
            self._opened = opened.pop_all()

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @cached_property
    def config(self) -> Config:
        return load_config(self.folder)

    @cached_property
    def owner(self) -> str:
        return user_name()

    def jobs(self, selection: Selection = EVERY) -> Iterator[JobTable]:
        """The selected jobs in id order, a page at a time. No page is empty."""
        return self._selected(self.queue.pages(selection.spans(), selection.statuses), selection)

    def history(self, selection: Selection = EVERY, forwards: bool = False) -> Iterator[JobTable]:
        """The selected jobs that have left the queue, the latest first unless `forwards`."""
        return self._selected(
            self.queue.history_pages(selection.spans(), forwards=forwards), selection
        )

    def jobs_and_history(self, selection: Selection) -> Iterator[JobTable]:
        """The queue comes first, so that a job that leaves it meanwhile is not missed."""
        yield from self.jobs(selection)
        yield from self.history(selection)

    def _selected(self, pages: Iterator[JobTable], selection: Selection) -> Iterator[JobTable]:
        for page in pages:
            with self.in_use():
                selected = selection.filter(page, within_spans=True)
            if selected:
                yield selected

    def in_use(self) -> AbstractContextManager[None]:
        """Have `userMap()` read this pool's maps, as selections and transactions do."""
        return using_maps(lambda name: self.config.user_map(name))

    def idle_since(self, job: JobId, now: int) -> int:
        """When a waiting job became idle; `now` if it has left the queue."""
        queued = self.queue.fetch([job])
        return queued.ad(0).integer("EnteredCurrentStatus") if queued else now

    def claims(self, executor: str | None = None) -> dict[JobId, Claim]:
        return read_claims(self.database, executor)

    def reserve_cluster(self) -> int:
        # No fsync: the id is told to nobody until the cluster's own commit, which has one.
        with self.database.exclusive(), self.database.writing(durable=False):
            return self.queue.clusters.reserve()

    @contextmanager
    def transaction(self, *, prepare: Callable[[], object] | None = None) -> Iterator[Transaction]:
        """Commit, append the log events, and tell the runner.

        `prepare` runs just before the transaction, with no other writer in between.
        What fails after the commit is only a warning, or the user would repeat the command.
        """
        # Commands that only read start faster without transitions and log events.
        from condor_cli.pool.transaction import Transaction

        database, refusal = self.database, None
        if not self.is_runner:
            wakeup.outdo_runner(self.folder)
            with suppress(UserError):
                _ = self.config  # its files and commands may hang, so they come before the lock
            refusal = self._refusal_to_turn_on()
        with database.exclusive(), self.in_use():
            if prepare:
                prepare()
            with database.writing():
                txn = Transaction(self)
                yield txn
                if refusal and not runner_state.is_copy(database):  # it has been turned on
                    raise refusal
                txn.feed_factories()
                if txn.changed:
                    post_notices(database, txn.changed)
        for callback in txn.callbacks:
            callback()
        if self.is_runner:
            return
        hints: list[Hint] = []
        try:
            hints += filter(None, (each.attempt(database) for each in txn.file_writes))
            hints += self.deliver_events(txn.logs, have_answered=txn.has_submitted)
        except (UserError, OSError) as error:
            hints.append(_postponed("the change is made, but its log events wait", error))
        if txn.changed:
            try:
                hints += [] if txn.has_submitted else self._restriction_hints()
                self.wake_runner()
            except (UserError, OSError) as error:
                hints.append(_postponed("the change is made, but no runner was started", error))
        if not self.runner_pid():
            database.empty_wal()
        self._warn_of(hints)

    def is_off(self) -> bool:
        return runner_state.is_off(self.database)

    def runner_pid(self) -> int | None:
        return wakeup.runner_pid(self.folder)

    def wake_runner(self, request: bytes | None = None) -> None:
        """Send one of `wakeup`'s requests, starting a runner if need be, unless the pool is off."""
        if not self.is_off():
            self._wake_or_start(request or wakeup.WAKE)
        elif not wakeup.send(self.folder, request or wakeup.WAKE) and not self.queue.size():
            with self.database.exclusive():
                self.forget_context_if_empty()

    def forget_context_if_empty(self) -> None:
        """With the write lock held, when no runner stays."""
        if not self.queue.size():
            remove_file(self.folder.file(pool_context.FILE_NAME))
            remove_file(self.folder.file(CREDENTIALS_FILE))

    def announce_reconfiguration(self) -> None:
        """Have the runner read the configuration and the drain again. An empty queue needs none."""
        if not wakeup.send(self.folder, wakeup.RECONFIGURE) and self.queue.size():
            self.wake_runner(wakeup.RECONFIGURE)

    def revive(self, *, insist: bool = True) -> None:
        """Finish what a command or runner that was killed has left undone.

        Only a caller that will `insist` starts a runner that could not give jobs their limits.
        """
        if runner_state.is_copy(self.database):
            return
        with suppress(UserError, OSError):  # whoever made the events has told of their trouble
            self.deliver_events(outbox.waiting_logs(self.database), wait=False)
        if runner_state.needs_runner(self.database):
            if not insist and wakeup.would_restrict_jobs(self.folder):
                return
            self._warn_of(self._restriction_hints())
            try:
                self._wake_or_start(b"")
            except OSError as error:
                self.warn(_postponed("jobs wait, but no runner was started", error))

    def deliver_events(
        self, paths: Collection[str], *, wait: bool = True, have_answered: bool = False
    ) -> list[Hint]:
        """Append what the outbox has for these logs, and say which failed."""
        if not paths or runner_state.is_copy(self.database):
            return []
        from condor_cli.pool.delivery import deliver

        sync = self.config.flag("ENABLE_USERLOG_FSYNC")
        return deliver(
            self.config, self.database, paths, sync=sync, wait=wait, have_answered=have_answered
        )

    def _wake_or_start(self, request: bytes) -> None:
        wakeup.wake_or_start(self.folder, request)
        standby.offer(self.folder, self.database)

    def _restriction_hints(self) -> list[Hint]:
        """For a process that may be about to start the runner."""
        if self.runner_pid() or self.is_off() or not wakeup.would_hinder_jobs(self.folder):
            return []
        cause = "jobs wait if their ulimits are higher than this shell's, and get its niceness."
        return [
            Hint(cause, remedy="Run condor_reschedule in a shell like the one that submitted them.")
        ]

    def _refusal_to_turn_on(self) -> UserError | None:
        if not runner_state.is_copy(self.database):
            return None
        from condor_cli.pool.copies import refusal_to_turn_on

        return refusal_to_turn_on(self)

    def _may_migrate(self, found: int) -> bool:
        if found == 1 and not self.is_runner and wakeup.send(self.folder, b""):
            raise OldRunnerError(
                "a runner of condor-cli 0.1.0 is at work, and cannot hand its jobs over.",
                remedy="Wait until its jobs are done, as condor_wait does on their log. Or run"
                " condor_off, which evicts them, and then condor_reschedule.",
            )
        return True

    def _warn_of(self, hints: list[Hint]) -> None:
        for hint in hints[:_MOST_WARNINGS]:
            self.warn(hint)
        if len(hints) > _MOST_WARNINGS:
            self.warn(Hint(f"and {len(hints) - _MOST_WARNINGS} more."))


def _postponed(consequence: str, error: UserError | OSError) -> Hint:
    cause = error.cause if isinstance(error, UserError) else f"{error.strerror}."
    return Hint(f"{consequence}: {cause}", remedy="The next command tries again.")
