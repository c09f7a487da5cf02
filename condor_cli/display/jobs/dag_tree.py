"""`condor_q -dag`: each DAG's jobs beneath it, named by their nodes."""

import sys
from collections.abc import Iterable, Sequence

from condor_cli.classad.table import AdTable
from condor_cli.display.jobs.views import queue_layout
from condor_cli.display.table.cells import strings
from condor_cli.display.table.layout import Column
from condor_cli.display.table.rows import write_rows
from condor_cli.jobs.status import SCHEDULER

Path = tuple[tuple[int, int], ...]  # the ids from the outermost DAG down to a job


class _DagTree:
    """Each job's place among the DAGs. One pass finds it, as a DAG's id is below its jobs'."""

    def __init__(self) -> None:
        self._dags: dict[int, Path] = {}
        self._last_children: dict[Path, Path] = {}

    def paths(self, ads: AdTable) -> list[Path]:
        names = ("ClusterId", "ProcId", "DAGManJobId", "JobUniverse")
        paths = []
        for cluster, proc, manager, universe in zip(
            *(ads.integers(name) for name in names), strict=True
        ):
            parent = self._dags.get(manager, ()) if manager < cluster else ()
            path = (*parent, (cluster, proc))
            if universe == SCHEDULER:
                self._dags.setdefault(cluster, path)
            self._last_children[parent] = max(path, self._last_children.get(parent, path))
            paths.append(path)
        return paths

    def plain_labels(self, ads: AdTable) -> Sequence[str | None]:
        return [
            f"{' ' * (len(path) - 1)}|-{node}" if node else owner
            for path, node, owner in self._rows(ads)
        ]

    def drawn_labels(self, ads: AdTable) -> Sequence[str | None]:
        """Labels with branches. To know the last branches, it needs `paths` of every page first."""
        return [self._branch(path) + (node or owner or "") for path, node, owner in self._rows(ads)]

    def _rows(self, ads: AdTable) -> Iterable[tuple[Path, str | None, str | None]]:
        nodes, owners = strings(ads, "DAGNodeName"), strings(ads, "Owner")
        return zip(self.paths(ads), nodes, owners, strict=True)

    def _branch(self, path: Path) -> str:
        lasts = [self._last_children[path[:n]] == path[: n + 1] for n in range(1, len(path))]
        if not lasts:
            return ""
        trunk = "".join("   " if last else "│  " for last in lasts[:-1])
        return trunk + ("└─ " if lasts[-1] else "├─ ")


def write_dag_tree(pages: Iterable[AdTable], run_time: Column, line_width: int) -> None:
    tree = _DagTree()
    owner = Column("OWNER/NODENAME", tree.plain_labels, -17)
    if sys.stdout.isatty():
        pages = list(pages)
        for page in pages:
            tree.paths(page)
        owner.read = tree.drawn_labels
    layout = queue_layout(run_time, owner, wide=sys.stdout.isatty())
    layout.order = [(tree.paths, False)]
    write_rows(layout, pages, line_width)
