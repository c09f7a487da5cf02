"""The table and the chart of docs/performance.md."""

from __future__ import annotations

import math
import platform
import sqlite3
from html import escape
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import psutil
from scenarios import HALF, Step
from systems import Timing

DOCS = Path(__file__).resolve().parent.parent / "docs"
_CAPTION = "HTCondor's time divided by ours (logarithmic); queries are of 100,000 jobs"
FOR_SCALE = "For scale"
BEGIN, END = "<!-- measured: begin -->", "<!-- measured: end -->"


class Row(NamedTuple):
    section: str
    step: Step
    ours: Timing
    theirs: Timing | None

    @property
    def agrees(self) -> bool:
        return self.theirs is None or self.theirs.digest == self.ours.digest

    @property
    def speedup(self) -> float | None:
        return self.theirs.seconds / self.ours.seconds if self.theirs else None


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.3g} s"


def times(ratio: float) -> str:
    return f"{ratio:.0f}x" if ratio >= 10 else f"{ratio:.2g}x"


def verdict(row: Row) -> str:
    """The target, and whether it was missed."""
    target = row.step.target
    if target.endswith("x Python"):
        ratio = row.ours.seconds / row.ours.floor_seconds
        met, target = ratio <= float(target.partition("x")[0]), f"{target}; is {ratio:.2f}x"
    elif target == HALF and row.theirs:
        share = (row.ours.seconds - row.ours.floor_seconds) / row.theirs.seconds
        met, target = share <= 0.5, f"adds 50% at most; adds {share:.0%}"
    elif target.endswith(" s"):
        met = row.ours.seconds < float(target.removesuffix(" s"))
    elif target and row.speedup:
        met = row.speedup >= float(target.removesuffix("x"))
    else:
        return target
    return target if met else f"{target}: **missed**"


def tables(rows: list[Row]) -> str:
    lines = []
    for section, group in groupby(rows, lambda row: row.section):
        members = list(group)
        compared = members[0].theirs is not None
        heads = [
            "Work",
            *(["condor-cli", "HTCondor", "Speed-up", "Target"] if compared else ["Time"]),
        ]
        lines += [f"### {section}", "", _cells(heads), _cells(["---"] * len(heads))]
        for row in members:
            cells = [row.step.label, duration(row.ours.seconds)]
            if row.theirs and row.speedup:
                cells += [duration(row.theirs.seconds), times(row.speedup)]
                cells.append(verdict(row))
            lines.append(_cells(cells))
        memory = ["Peak memory of any one process", f"{max(r.ours.kib for r in members) >> 10} MB"]
        if compared:
            memory += [f"{max(r.theirs.kib for r in members if r.theirs) >> 10} MB", "", ""]
        lines += [_cells(memory), ""] if section != FOR_SCALE else [""]
    return "\n".join(lines)


def _cells(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def chart(rows: list[Row]) -> str:
    """A bar for each step with a target, on a logarithmic scale that starts at equal speed."""
    bars = [(row, row.speedup) for row in rows if row.step.target not in ("", HALF) and row.speedup]
    axis, decade, pitch = 440, 130, 22
    height = pitch * len(bars) + 50
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="800" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        f'<rect width="800" height="{height}" fill="white"/>',
        f'<text x="{axis}" y="18" text-anchor="middle">{_CAPTION}</text>',
    ]
    for number, (row, speedup) in enumerate(bars):
        top, length = 30 + number * pitch, decade * math.log10(speedup)
        colour = "#2a7ab0" if speedup >= 1 else "#c8553d"
        label = escape(row.step.label.replace("`", ""))
        label += ", small queue" if "Python" in row.step.target else ""
        parts += [
            f'<text x="10" y="{top + 12}">{label}</text>',
            f'<rect x="{axis + min(0, length):.0f}" y="{top}" width="{abs(length):.0f}"'
            f' height="16" fill="{colour}"/>',
            f'<text x="{axis + max(0, length) + 6:.0f}" y="{top + 12}">{times(speedup)}</text>',
        ]
    parts.append(f'<line x1="{axis}" x2="{axis}" y1="26" y2="{height - 18}" stroke="black"/></svg>')
    return "\n".join(parts) + "\n"


def publish(rows: list[Row]) -> None:
    machine = (
        f"Measured on {psutil.cpu_count()} {platform.machine()} cores with"
        f" {psutil.virtual_memory().total >> 30} GiB, {platform.system()},"
        f" Python {platform.python_version()} and SQLite {sqlite3.sqlite_version}."
    )
    page = DOCS / "performance.md"
    head, _, rest = page.read_text().partition(BEGIN)
    measured = f"{BEGIN}\n{machine}\n\n{tables(rows)}{END}"
    page.write_text(head + measured + rest.partition(END)[2])
    (DOCS / "performance.svg").write_text(chart(rows))
