"""The shortcuts of start-up do what the standard library would."""

import copy
import os
import pickle
import subprocess
import sys
import typing

import pytest

from condor_cli import tuples
from condor_cli.config.detected import read_release
from condor_cli.errors import Origin


def point_class(base):
    class Point(base):
        """A place."""

        x: int
        y: int = 2
        index: str = "a"

        @property
        def total(self):
            return self.x + self.y

    return Point


@pytest.mark.parametrize("base", [typing.NamedTuple, tuples.NamedTuple], ids=["standard", "ours"])
def test_named_tuples_behave_as_the_standard_ones(base):
    point = point_class(base)
    assert point(1) == point(index="a", x=1) == point._make([1, 2, "a"]) == (1, 2, "a")
    assert (point(1).index, point(1, 5).total, point.__doc__) == ("a", 6, "A place.")
    assert repr(point(1)._replace(y=3)) == "Point(x=1, y=3, index='a')"
    assert point(1)._asdict() == {"x": 1, **point._field_defaults}
    assert point._fields == point.__match_args__ == ("x", "y", "index")
    assert copy.deepcopy(point(1, 3)).y == 3
    with pytest.raises(TypeError, match="'x'"):
        point()
    with pytest.raises((TypeError, ValueError), match="z"):
        point(1)._replace(z=0)
    for name in ("x", "z"):
        with pytest.raises(AttributeError):
            setattr(point(1), name, 0)
    with pytest.raises(TypeError, match="default"):

        class Backwards(base):
            x: int = 1
            y: int


def test_named_tuples_survive_pickling():
    assert repr(pickle.loads(pickle.dumps(Origin("job.sub", 3)))) == repr(Origin("job.sub", 3))


def test_bytecode_is_used_only_while_its_source_is_unchanged(tmp_path):
    program = f"""
import condor_cli.jobs
condor_cli.jobs.__path__.insert(0, {str(tmp_path)!r})
from condor_cli.jobs import extra
print(extra.VALUE, type(extra.__loader__).__name__)
"""
    unset = ("PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX", "SOURCE_DATE_EPOCH")
    env = {name: value for name, value in os.environ.items() if name not in unset}

    def loaded():
        return subprocess.check_output([sys.executable, "-c", program], env=env, text=True).split()

    def write(value, modified):
        (tmp_path / "extra.py").write_text(f"VALUE = {value}\n")
        os.utime(tmp_path / "extra.py", (modified, modified))

    write(1, modified=1000)
    assert loaded() == ["1", "SourceFileLoader"]
    assert loaded() == ["1", "_Loader"]
    write(2, modified=2000)
    assert loaded() == ["2", "SourceFileLoader"]
    write(30, modified=2000)
    assert loaded() == ["30", "SourceFileLoader"]


def modules_after(program):
    listing = f"{program}; import sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", listing], text=True).split())


def test_click_gets_inspect_when_it_needs_it_and_others_get_the_real_one():
    assert "inspect" not in modules_after("import condor_cli.commands.q.command")
    program = """
from condor_cli.commands.hold import main
import click, inspect
assert type(inspect) is type(click) and click.core.inspect.cleandoc is inspect.cleandoc
"""
    assert "inspect" in modules_after(program.strip())


def test_click_gets_uuid_when_it_needs_it():
    assert "uuid" not in modules_after("import condor_cli.commands.submit.command")
    program = """
from condor_cli.commands.hold import main
import click
converted = click.UUID.convert("0" * 32, None, None)
import uuid
assert converted == uuid.UUID(int=0)
"""
    assert "uuid" in modules_after(program.strip())


def test_a_release_file_is_read_with_its_quotes_and_escapes(tmp_path):
    lines = ["ID=plain", "# A=b", "", "V='1 2'", "P=\"Foo 'Bar'\"", r'N="A \"b\" \$c=d"']
    (tmp_path / "release").write_text("\n".join(lines))
    expected = {"ID": "plain", "V": "1 2", "P": "Foo 'Bar'", "N": 'A "b" $c=d'}
    assert read_release(str(tmp_path / "release")) == expected
    assert read_release(str(tmp_path / "absent")) == {}


def test_short_commands_load_no_large_library():
    commands = ("submit.command", "q.command", "status.command", "hold", "wait", "reschedule")
    loaded = modules_after("; ".join(f"import condor_cli.commands.{name}" for name in commands))
    large = "dataclasses logging psutil regex requests rich shutil socket subprocess tempfile"
    assert (loaded - modules_after("import click")) & set(large.split()) == set()
