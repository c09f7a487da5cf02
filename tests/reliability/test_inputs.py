import sys
from pathlib import Path


def test_ordinary_inputs_are_read_and_mistaken_ones_are_refused(terminal):
    report = terminal.start([sys.executable, Path(__file__).with_name("inputs.py")]).communicate()[
        0
    ]
    assert [line for line in report.splitlines() if not line.startswith("ok")] == [
        "42 passed, 0 failed"
    ]
