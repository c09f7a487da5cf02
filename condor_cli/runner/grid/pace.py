"""When a cluster may next be called: gently while it answers, and ever more rarely while not."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from condor_cli.config.knobs import Config

_GLANCE_SECONDS = 1.0
_SEND_SECONDS = 1.0
_SHORTEST = 0.1
_GROWTH = 1.5


class Call(Enum):
    """In order of urgency."""

    CHECK = auto()
    CANCEL = auto()
    FORGET = auto()
    POLL = auto()
    SEND = auto()
    GLANCE = auto()


class Pace:
    """Times are those of `time.monotonic`."""

    def __init__(self, config: Config) -> None:
        self.configure(config)
        self._interval = self._brisk
        self._pause = 0.0
        self.hurry()

    def configure(self, config: Config) -> None:
        self._calm = max(_SHORTEST, config.number("GRIDMANAGER_JOB_PROBE_INTERVAL"))
        brisk = max(_SHORTEST, config.number("GRIDMANAGER_MIN_PROBE_INTERVAL"))
        self._brisk = min(brisk, self._calm)
        self._longest_pause = max(_SHORTEST, config.number("GRIDMANAGER_RESOURCE_PROBE_INTERVAL"))

    def due(self, call: Call) -> float:
        if call is Call.GLANCE:
            return self._glance_at
        if call is Call.POLL:
            return max(self._retry_at, self._polled + min(self._interval, self._calm))
        return max(self._retry_at, self._send_at) if call is Call.SEND else self._retry_at

    def hurry(self) -> None:
        self._polled = self._retry_at = self._send_at = self._glance_at = -self._calm

    def expect_news(self) -> None:
        self._interval = self._brisk

    def answered(self, call: Call, now: float) -> None:
        if call is Call.POLL:
            self._polled = now
            self._interval = min(self._interval * _GROWTH, self._calm)
        elif call is Call.SEND:
            self._send_at = now + min(_SEND_SECONDS, self._brisk)
            self.expect_news()
        elif call is Call.CANCEL:
            self._glance_at = now
            self.expect_news()
        if call in (Call.POLL, Call.GLANCE):
            self._glance_at = now + min(_GLANCE_SECONDS, self._brisk)

    def first_sent(self, now: float) -> None:
        """There is nothing older to ask about."""
        self._polled = now

    def no_room(self, now: float) -> None:
        self._send_at = now + self._calm

    def failed(self, call: Call, now: float) -> None:
        self._glance_at = now + (self._calm if call is Call.GLANCE else 0)
        self._pause = min(max(2 * self._pause, self._brisk), self._longest_pause)
        self._retry_at = now + self._pause
        self.expect_news()

    def recovered(self) -> None:
        self._pause = 0.0
