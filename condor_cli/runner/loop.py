"""The runner's life: waking, taking turns, surviving failed ones, and leaving."""

from __future__ import annotations

import os
import signal
import threading
import time
from contextlib import suppress
from enum import Enum

from condor_cli.config.ignored import ignored_knob_hints
from condor_cli.config.knobs import Config, file_stamp, load_pool_config
from condor_cli.config.pool_context import FILE_NAME
from condor_cli.errors import UserError
from condor_cli.executors.interface import LocalExecutor
from condor_cli.executors.local.settings import Settings
from condor_cli.machine.hardware import free_disk_kib
from condor_cli.pool import wakeup
from condor_cli.pool.knobs import check_runner_knobs
from condor_cli.pool.pool import Pool
from condor_cli.pool.transaction import Transaction
from condor_cli.process.cpu_limit import cpu_share_used
from condor_cli.process.event_loop import EventLoop
from condor_cli.process.start_record import RUNNER, StartRecord
from condor_cli.runner.couriers import Couriers
from condor_cli.runner.faults import describe, summary
from condor_cli.runner.log import RunnerLog
from condor_cli.runner.service_host import ServiceHost
from condor_cli.runner.settling import settle_in
from condor_cli.store import runner_state
from condor_cli.store.notices import has_notices

_HEARTBEAT_SECONDS = 1.0
_CONFIG_SECONDS = 3  # for which the loop waits for a new configuration
_PARTING_SECONDS = 10  # for the last events, while their logs answer
_LONGEST_RETRY_SECONDS = 5.0
# With no job to look after, a runner that keeps failing leaves. The next command starts another.
_FAILURES_BORNE = 12
_FAILURES_UNTOLD = 5  # after so many in a row, commands that wait name the cause
# Of `ulimit -t`, at which a fresh runner takes over.
_CPU_SHARE_USED = 0.6
_DISK_GROWTH = 1.1
_DISK_GROWTH_IF_IDLE = 1.001
_STOPS = (wakeup.STOP_PEACEFULLY, wakeup.STOP, wakeup.STOP_FAST)  # in order of haste


class _Ending(Enum):
    """Why a runner leaves before its work is done."""

    LEFT = "it was asked to, or cannot go on"
    WORN_OUT = "a fresh one would do better, and is to be started"


class RunnerLoop:
    """What the runner does from its start to its end. Commands' requests come on `pipe`."""

    def __init__(
        self, pool: Pool, events: EventLoop, executor: LocalExecutor, pipe: int, log: RunnerLog
    ) -> None:
        self.is_handing_over = False
        self._pool = pool
        self._executor = executor
        self._events = events
        self._pipe = pipe
        self._log = log
        self._host: ServiceHost | None = None
        self._requests: set[bytes] = {wakeup.WAKE}
        self._stop: bytes | None = None  # the hastiest of _STOPS that has come
        self._stop_told: bytes | None = None
        self._failures = 0
        self._record = StartRecord(pool.folder.path, RUNNER)
        self._setbacks = 0  # failed turns since the services last took a step
        self._is_known_to_work = False
        self._retry_at = 0.0
        self._last_complaint = ""
        self._new_config: Config | None = None
        self._must_read_config = False
        self._config_is_read = threading.Event()
        self._config_is_read.set()
        self._files = (*map(pool.folder.file, ("runner.lock", "runner.wake")), pool.database.path)
        self._identity = self._files_identity()
        self._queue_version = 0
        self._ending: _Ending | None = None
        self._couriers = Couriers(pool, events, self._complain)
        self._context_path = pool.folder.file(FILE_NAME)
        self._context_seen: object = None
        self._free_disk = 0
        self._adopt(pool.config)
        self._events.watch(self._pipe, self._read_requests)
        self._events.on_signal(signal.SIGHUP, lambda: self._requests.add(wakeup.RECONFIGURE))
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT):
            self._events.on_signal(number, self._leave)
        self._events.call_later(_HEARTBEAT_SECONDS, self._heartbeat)

    def run(self) -> None:
        self._sweep_outbox()
        self._serve()
        self._sweep_outbox()
        self._events.wait_while(lambda: self._couriers.is_busy, _PARTING_SECONDS)
        self._pool.database.empty_wal()

    def is_at_work(self) -> bool:
        return self._host is not None and self._host.busy()

    def needs_successor(self) -> bool:
        """For after the lock has been given up: a command may have tried to wake us just before."""
        if self._ending is _Ending.WORN_OUT:
            return True
        if self._ending is _Ending.LEFT or self._pool.is_off():
            return False
        return self._stop is not None or self._queue_version != self._pool.database.data_version()

    def _serve(self) -> None:
        idle_since: float | None = None
        while not self._must_leave():
            host = self._host
            if host:
                host.listen()
            if host and host.peaceful and not host.has_work_under_way():
                self._ask_to_stop(wakeup.STOP)
            due = self._retry_at if host is None else 0 if self._requests else host.next_due()
            now = time.monotonic()
            if due is not None and due <= now:
                idle_since = None
                if not self._take_turn() and self._gives_up():
                    self._ending = _Ending.LEFT
                elif self._is_due():
                    self._events.wait(0)
                continue
            if host and self._stop and not host.has_work_under_way():
                self._sign_off()
                return
            if host and not (host.busy() or self._couriers.is_busy or self._couriers.awaits_room):
                idle_since = idle_since or now
                leave_at = idle_since + self._pool.config.number("RUNNER_LINGER_TIME")
                if now >= leave_at and self._may_leave():
                    return
                due = min(leave_at, due or leave_at)
            self._events.wait(None if due is None else due - now)

    def _must_leave(self) -> bool:
        """Whether to leave with work still to do. That harms no job."""
        if self._ending is None and self._files_identity() != self._identity:
            self._log("The runner's lock or its queue has been deleted or replaced.")
            has_queue = os.path.exists(self._pool.database.path)
            self._ending = _Ending.WORN_OUT if has_queue else _Ending.LEFT
        if self._ending is None and cpu_share_used() > _CPU_SHARE_USED:
            self._log("The runner is nearing its limit of CPU time.")
            self._ending = _Ending.WORN_OUT
        return self._ending is not None

    def _is_due(self) -> bool:
        due = self._host.next_due() if self._host else None
        return due is not None and due <= time.monotonic()

    def _take_turn(self) -> bool:
        requests, self._requests = self._requests, set()
        old_config = self._pool.config
        try:
            if requests:
                self._look_at_config(force=wakeup.RECONFIGURE in requests)
            if self._host:
                self._host.prepare_turn()
            with self._pool.transaction() as txn:
                self._turn(txn, requests)
        except Exception as error:
            self._adopt(old_config)
            self._context_seen = None
            self._turn_failed(error)
            return False
        self._failures = 0
        if self._host and not self._is_known_to_work:  # a turn without one only waits for knobs
            self._is_known_to_work, self._setbacks = True, 0
            self._record.note_working()
        if txn.logs:
            self._couriers.notify(txn.logs, at_once=txn.logs_are_awaited or not self.is_at_work())
        return True

    def _sweep_outbox(self) -> None:
        try:
            self._couriers.sweep()
        except UserError as error:
            self._complain(str(error))

    def _turn(self, txn: Transaction, requests: set[bytes]) -> None:
        host = self._host
        txn.database.check_format()  # a later release may have migrated the queue
        if file_stamp(self._context_path) != self._context_seen:
            self._requests |= {*requests, wakeup.WAKE}  # new jobs must not meet the old knobs
            return
        if requests or host is None:
            runner_state.set_busy(txn.database, True)
            self._follow_off_switch()
        if host is None:
            host = self._host = ServiceHost(self._pool, self._events, self._executor, self._log)
            host.stopping, self._stop_told = self._stop is not None, None
            host.recover(txn)
        if self._new_config:
            config, self._new_config = self._new_config, None
            self._adopt(config)
            host.reconfigure(txn)
            self._log("The configuration was read again.")
        if wakeup.RESCHEDULE in requests:
            host.reschedule()
        if self._stop != self._stop_told:
            self._stop_told = self._stop
            host.stopping = host.peaceful = self._stop is not None
            if self._stop in (wakeup.STOP, wakeup.STOP_FAST):
                host.shut_down(txn, fast=self._stop == wakeup.STOP_FAST)
        host.work(txn)

    def _follow_off_switch(self) -> None:
        database = self._pool.database
        if self._stop is None and runner_state.is_off(database):
            peaceful = runner_state.is_peaceful(database)
            self._stop = wakeup.STOP_PEACEFULLY if peaceful else wakeup.STOP
        elif self._stop == wakeup.STOP_PEACEFULLY and not runner_state.is_off(database):
            self._ending = _Ending.WORN_OUT  # it was turned on again while we waited

    def _may_leave(self) -> bool:
        """Tell commands that no work waits for a runner, unless some has just come."""
        database = self._pool.database
        try:
            with database.exclusive(), database.writing(durable=False):
                self._read_requests()
                if self._requests:
                    return False
                runner_state.set_busy(database, False)
                if runner_state.needs_runner(database):
                    self._requests.add(wakeup.WAKE)
                    return False
                self._pool.forget_context_if_empty()
                self._queue_version = self._pool.database.data_version()
        except UserError as error:
            self._log(str(error))
        return True

    def _sign_off(self) -> None:
        """Tell condor_off that nothing is left."""
        database = self._pool.database
        with database.exclusive(), database.writing(durable=False):
            if self._pool.is_off():
                runner_state.set_busy(database, False)
                self._pool.forget_context_if_empty()

    def _turn_failed(self, error: Exception) -> None:
        self._complain(f"A turn failed, and is tried again: {describe(error)}")
        if self._host:
            self._host.discard()
        self._host = None
        self._failures += 1
        self._setbacks += 1
        self._is_known_to_work = False
        if self._setbacks == _FAILURES_UNTOLD:
            self._record.note_failure(summary(error))
        pause = min(_LONGEST_RETRY_SECONDS, 0.01 * 2 ** min(self._setbacks, 16))
        self._retry_at = time.monotonic() + pause

    def _gives_up(self) -> bool:
        idle = not self._executor.tokens() and self._failures > _FAILURES_BORNE
        return idle or (self._stop is not None and self._failures > 2)

    def _look_at_config(self, *, force: bool) -> None:
        self._context_seen = file_stamp(self._context_path)
        self._must_read_config |= force
        if self._config_is_read.is_set():
            self._config_is_read.clear()
            self._events.in_thread(self._read_config, lambda _: None)
            self._config_is_read.wait(_CONFIG_SECONDS)  # or a later heartbeat finds the result

    def _read_config(self) -> None:
        """In a thread, since its files and commands may hang."""
        try:
            if self._must_read_config or self._pool.config.stale():
                self._must_read_config = False
                config = load_pool_config(self._pool.folder)
                check_runner_knobs(config)
                self._new_config, self._last_complaint = config, ""
        except Exception as error:
            cause = describe(error)
            self._complain(f"The configuration is faulty, so the last good one stays: {cause}")
        finally:
            self._config_is_read.set()

    def _adopt(self, config: Config) -> None:
        self._pool.config = config
        with suppress(OSError):
            settle_in(self._pool)
            self._free_disk = free_disk_kib(config)
        self._executor.configure(Settings.of(config))
        self._log.maxBytes = config.integer("MAX_DEFAULT_LOG")
        for hint in ignored_knob_hints(config):
            self._log(str(hint))

    def _read_requests(self) -> None:
        try:
            received = os.read(self._pipe, 1 << 16)
        except BlockingIOError:
            return
        self._requests.update(bytes([byte]) for byte in set(received))
        self._retry_at = 0
        if wakeup.HAND_OVER in received:
            self.is_handing_over = True
            self._leave()
        for request in _STOPS:
            if request in received:
                self._ask_to_stop(request)

    def _leave(self) -> None:
        self._ending = _Ending.LEFT

    def _ask_to_stop(self, request: bytes) -> None:
        self._requests.add(request)
        self._stop = max(request, self._stop or request, key=_STOPS.index)

    def _heartbeat(self) -> None:
        """Notice what no command tells us of."""
        self._events.call_later(_HEARTBEAT_SECONDS, self._heartbeat)
        if self._files_identity() != self._identity:
            return
        try:
            self._look_at_config(force=self.is_at_work() and self._has_more_disk())
            self._couriers.sweep()
            # A command that was killed between its commit and its call leaves only its notice.
            if self._new_config or has_notices(self._pool.database):
                self._requests.add(wakeup.WAKE)
        except (UserError, OSError) as error:
            self._complain(str(error))

    def _has_more_disk(self) -> bool:
        """Whether the slots are worth laying out again. Running jobs free some all the time."""
        share = _DISK_GROWTH if self._executor.tokens() else _DISK_GROWTH_IF_IDLE
        return free_disk_kib(self._pool.config) > self._free_disk * share

    def _files_identity(self) -> object:
        """Differs once the state folder has been deleted, or made again."""
        try:
            return [os.stat(path).st_ino for path in self._files]
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return self._identity

    def _complain(self, message: str) -> None:
        if message != self._last_complaint:
            self._last_complaint = message
            self._log(message)
