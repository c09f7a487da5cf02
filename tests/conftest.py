import pytest
from hypothesis import HealthCheck, settings
from support.jobs import Jobs
from support.terminal import Terminal

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def terminal(tmp_path):
    """A private pool in a temporary folder. No process of it outlives the test."""
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.close()


@pytest.fixture
def jobs(terminal):
    jobs = Jobs(terminal)
    yield jobs
    assert "Traceback" not in jobs.runner_log(), jobs.runner_log()
