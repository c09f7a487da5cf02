"""Where condor_q's jobs come from: the pool's queue, or a file."""

import time
from functools import cached_property

from condor_cli.classad.table import AdTable
from condor_cli.commands.common.dialect import Use
from condor_cli.commands.common.pool import open_pool
from condor_cli.operations.ad_files import read_job_file, read_user_log
from condor_cli.operations.paging import with_server_time
from condor_cli.operations.query import count_unmaterialized
from condor_cli.pool.pool import Pool


class Source:
    """The file that -jobads or -userlog names, or else the queue. A file needs no pool."""

    def __init__(self, jobads: Use | None, userlog: str | None, submitter: str | None) -> None:
        self._submitter = submitter
        self._file_ads: AdTable | None = None
        if jobads:
            self._file_title = f"Jobads: {jobads.values[0]}"
            self._file_ads = read_job_file(jobads.values[0], jobads.modifiers)
        elif userlog is not None:
            self._file_title = f"Userlog: {userlog}"
            self._file_ads = with_server_time(read_user_log(userlog), int(time.time()))
        self.is_queue = self._file_ads is None

    @cached_property
    def pool(self) -> Pool:
        return open_pool()

    def jobs(self) -> Pool | AdTable:
        return self.pool if self._file_ads is None else self._file_ads

    def unmaterialized(self) -> dict[int, int]:
        return count_unmaterialized(self.pool) if self.is_queue else {}

    def title(self) -> str:
        if not self.is_queue:
            return self._file_title
        config = self.pool.config
        address = "<127.0.0.1:0?..."
        if self._submitter is None:
            return f"Schedd: {config.hostname} : {address}"
        user, _, domain = self._submitter.partition("@")
        name = f"{user}@{domain or config.text('UID_DOMAIN')}"
        return f"Submitter: {name} : {address} : {config.hostname}"
