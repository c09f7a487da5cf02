"""HTCondor's command-line dialect, adapted once to Click.

    @click.command("condor_x", cls=CondorCommand)
    @option("-t[erse]", is_flag=True, help="...")          # -t, -te, ... -terse, --terse
    @option("-ho[ld]", "-held", "held", is_flag=True)      # aliases, then the parameter's name
    @option("-reason", metavar="TEXT")                     # no brackets: any unambiguous prefix
    @option("-all[]", "everything", is_flag=True)          # never abbreviated
    @option("-w[ide]", takes=0, modifiers="WIDTH")         # -wide:80     -> Use | None
    @option("-ec[ho]", takes=OPTIONAL)                     # a value, unless an option follows
    @option("-q[ueue]", takes=REST)                        # every later word
    @option("-af", "columns", takes=WORDS, modifiers="FLAGS", multiple=True)  # up to an option
    @option("-f[ormat]", "columns", takes=2, multiple=True)  # one tuple[Use, ...], in order
    @choice("-r[un]", "states", help="...")                # the same, with takes=0
    @accepted("-t[cp]", help="...")                        # a flag that changes nothing
    @refused("-r[emote]", "-addr", because="There is one pool, on this machine.")
    @click.argument("words", nargs=-1)
    def main(...) -> None:

`option` is `click.option` plus the bracketed shortest form; where two fit, the one declared first
wins. With `takes`, the parameter is a `Use` (a tuple of them if `multiple`), and Click's types and
callbacks do not apply. A value may start with a dash, `-` alone is an argument, options may follow
arguments, and `--` ends them.

`click.command` also accepts `ignore_case=True`, under which `-` and `_` inside a name are alike,
and `signed_arguments=True`, under which words such as `-10` and `-x * 2` are arguments. With
`completes_from`, a function of a pool and a selection, the shell completes ids and attribute names
from the pages of ads that it returns, and not from the queue.

Every command has -help, -man, -version and -completion. An option whose value the function does not
get (`expose_value=False`) is listed last, as one that is accepted only for compatibility.

To fail, raise `UserError`, or call `sys.exit(status)`. The process leaves without Python's
clean-up: close the files that you write.
"""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, Final, Literal, NoReturn

import click

from condor_cli.commands.common.process import run_process
from condor_cli.errors import UserError, nearest
from condor_cli.tuples import NamedTuple
from condor_cli.version import BANNER

OPTIONAL: Final = "optional"
WORDS: Final = "words"
REST: Final = "rest"
# `context_settings` for a command whose options end at its first argument.
OPTIONS_FIRST: Final = {"allow_interspersed_args": False}

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


class Use(NamedTuple):
    """One appearance of an option: its first full name, what followed a colon, its values."""

    option: str
    modifiers: str = ""
    values: tuple[str, ...] = ()


class CondorOption(click.Option):
    """An option with shortest forms, `:modifiers`, or a varying number of values."""

    def __init__(
        self,
        declarations: Sequence[str],
        takes: int | Literal["optional", "words", "rest"] | None = None,
        modifiers: str | None = None,
        refusal: str | None = None,
        help: str | None = None,
        **attributes: Any,
    ) -> None:
        names = [text.replace("[", "").replace("]", "") for text in declarations]
        super().__init__(names, **attributes)
        self.help = help  # given to Click, it would load `inspect` to dedent this one line
        self.shortest = {
            name: text.index("[")
            for name, text in zip(names, declarations, strict=True)
            if "[" in text
        }
        self.takes = takes
        self.modifiers = modifiers
        self.refusal = refusal

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        if record is None or self.takes is None:
            return record
        synopsis = ", ".join(self.opts) + (f"[:{self.modifiers}]" if self.modifiers else "")
        if self.takes:
            values = self.metavar or "TEXT"
            synopsis += f" [{values}]" if self.takes == OPTIONAL else f" {values}"
        return synopsis, record[1]


def option(*declarations: str, **attributes: Any) -> Decorator:
    return click.option(*declarations, cls=CondorOption, **attributes)


def choice(*declarations: str, help: str, modifiers: str | None = None) -> Decorator:
    """One of several flags that share a parameter, which gets each `Use` of them in order."""
    return option(*declarations, takes=0, multiple=True, modifiers=modifiers, help=help)


def accepted(*names: str, help: str) -> Decorator:
    """Flags that HTCondor has and that change nothing here."""
    return option(*names, is_flag=True, expose_value=False, help=help)


def refused(*names: str, because: str) -> Decorator:
    """Options that HTCondor has and we lack: using one is an error that names it."""
    return option(*names, refusal=because, is_flag=True, hidden=True, expose_value=False)


def stacked(*decorators: Decorator) -> Decorator:
    """One decorator that stands for these, written one above the other."""
    return lambda function: functools.reduce(lambda f, add: add(f), reversed(decorators), function)


def grouped_options(
    name: str, make: Callable[..., object], parameters: Sequence[str], *options: Decorator
) -> Decorator:
    """Declares `options`, and passes one object, made from their `parameters`, as `name`."""

    def gather(function: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(function)
        def call(**given: Any) -> None:
            given[name] = make(*map(given.pop, parameters))
            function(**given)

        return call

    return stacked(*options, gather)


class CondorCommand(click.Command):
    """Rewrites the words into ones that Click's parser understands, and owns the process."""

    def __init__(
        self,
        *args: Any,
        ignore_case: bool = False,
        signed_arguments: bool = False,
        completes_from: Callable[..., Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **{**kwargs, "add_help_option": False})
        self.ignore_case = ignore_case
        self.signed_arguments = signed_arguments
        self.completes_from = completes_from
        self._own = [param for param in self.params if isinstance(param, click.Option)]
        taken = {name for param in self._own for name in param.opts}
        self._standard = [param for param in _standard_options() if param.opts[0] not in taken]
        self.params += self._standard

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        run_process(self, self._run)

    def _run(self) -> None:
        if request := os.environ.get(f"_{self.name}_COMPLETE".upper()):
            from condor_cli.commands.common.completion import answer_shell

            print(answer_shell(self, request))
            return
        with self.make_context(self.name, sys.argv[1:]) as ctx:
            self.invoke(ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        uses: dict[str | None, list[Use]] = {}
        remaining = super().parse_args(ctx, self._translate(args[::-1], uses))
        for param in self._own:
            if isinstance(param, CondorOption) and param.takes is not None and param.expose_value:
                found = uses.get(param.name, [])
                last = found[-1] if found else None
                ctx.params[str(param.name)] = tuple(found) if param.multiple else last
        return remaining

    def option_sections(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        """Each option's synopsis and help, by section, as -help and the manual page list them."""
        useful = [param for param in self._own if param.expose_value]
        inert = [param for param in self._own if not param.expose_value]
        sections = {"Options": useful + self._standard, "Accepted for compatibility": inert}
        records = {
            title: [record for param in params if (record := param.get_help_record(ctx))]
            for title, params in sections.items()
        }
        return {title: rows for title, rows in records.items() if rows}

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, rows in self.option_sections(ctx).items():
            with formatter.section(title):
                formatter.write_dl(rows)

    def find_option(self, word: str) -> click.Option | None:
        """The option that a word of a command line stands for, if any."""
        try:
            return self._resolve(word.partition(":")[0])[0]
        except UserError:
            return None

    def _translate(self, pending: list[str], uses: dict[str | None, list[Use]]) -> list[str]:
        """Click's words for `pending`, whose next word is its last; `uses` gets the others."""
        options: list[str] = []
        arguments: list[str] = []
        while pending:
            word = pending.pop()
            if word == "--":
                arguments += reversed(pending)
                break
            if not self._is_option(word):
                arguments.append(word)
                if self.context_settings == OPTIONS_FIRST:
                    pending.append("--")
                continue
            typed, colon, modifiers = word.partition(":")
            param, name = self._resolve(typed)
            special = param if isinstance(param, CondorOption) else None
            if special and special.refusal:
                raise UserError(f"{self.name} does not support {name}.", remedy=special.refusal)
            if colon and not (special and special.modifiers):
                raise UserError(f"{name} takes nothing after a colon, but {word} was given.")
            values = _take_values(param, name, pending)
            if special and special.takes is not None:
                uses.setdefault(param.name, []).append(Use(param.opts[0], modifiers, values))
            else:
                options += [name, *values]
        return [*options, "--", *arguments]

    def _is_option(self, word: str) -> bool:
        if word == "-" or not word.startswith("-"):
            return False
        name = word.partition(":")[0].removeprefix("-").removeprefix("-")
        return not self.signed_arguments or name.replace("-", "_").isidentifier()

    def _fold(self, name: str) -> str:
        return name.lower().replace("_", "-") if self.ignore_case else name

    def _resolve(self, typed: str) -> tuple[click.Option, str]:
        """The option that `typed` abbreviates, and its full name."""
        word = self._fold(typed[1:] if typed.startswith("--") else typed)
        for params in (self._own, self._standard):
            fits = [
                (param, name)
                for param in params
                for name in (*param.opts, *param.secondary_opts)
                if self._fold(name).startswith(word) and len(word) >= (_shortest(param, name) or 2)
            ]
            chosen = [fit for fit in fits if len(fit[1]) == len(word)]
            chosen = chosen or [fit for fit in fits if _shortest(*fit)]
            if chosen or len({param for param, _ in fits}) == 1:
                return (chosen or fits)[0]
            if fits:
                names = " or ".join(name for _, name in fits)
                raise UserError(f"{typed} is ambiguous.", remedy=f"Did you mean {names}?")
        raise UserError(f"unrecognized argument {typed}", remedy=self._suggest(word))

    def _suggest(self, word: str) -> str:
        names = [name for param in (*self._own, *self._standard) for name in param.opts]
        name, equals, value = word.partition("=")
        longer = [known for known in names if self._fold(known).startswith(name)]
        guess = " or ".join(longer[:3]) if len(name) > 1 else ""
        guess = guess or nearest(name, names, cutoff=0.7) or ""
        if guess and equals:
            guess += f" {value}, with a space"
        return (f"Did you mean {guess}? " if guess else "") + f"See {self.name} -help."


def _shortest(param: click.Option, name: str) -> int | None:
    return param.shortest.get(name) if isinstance(param, CondorOption) else None


def _take_values(param: click.Option, name: str, pending: list[str]) -> tuple[str, ...]:
    takes = param.takes if isinstance(param, CondorOption) else None
    if takes is None:
        takes = 0 if param.is_flag or param.count else param.nargs
    if isinstance(takes, int):
        count = least = takes
    elif takes == REST:
        count, least = len(pending), 0
    else:
        dashed = (n for n, word in enumerate(reversed(pending)) if word[:1] == "-" and word != "-")
        count = next(dashed, len(pending))
        count, least = (min(count, 1), 0) if takes == OPTIONAL else (count, 1)
    if min(count, len(pending)) < least:
        needed = (param.metavar or "a value").removesuffix("...")
        raise UserError(f"{name} must be followed by {needed}.", remedy=param.help)
    return tuple(pending.pop() for _ in range(count))


def _standard_options() -> list[CondorOption]:
    def leaving(name: str, act: Callable[[click.Context, Any], None], **more: Any) -> CondorOption:
        def call(ctx: click.Context, param: click.Parameter, given: object) -> None:
            if given:
                act(ctx, given)
                ctx.exit()

        return CondorOption([name], is_eager=True, expose_value=False, callback=call, **more)

    def flag(name: str, act: Callable[[click.Context], None], what: str) -> CondorOption:
        return leaving(name, lambda ctx, _: act(ctx), is_flag=True, help=f"Show {what} and exit.")

    return [
        flag("-h[elp]", lambda ctx: print(ctx.get_help()), "this help"),
        flag("-man[]", _show_manual, "the manual page"),
        flag("-ver[sion]", lambda _: print(BANNER), "the version"),
        leaving(
            "-completion[]",
            _show_completion,
            metavar="SHELL",
            help="Print the completion script of all the tools for bash, zsh or fish.",
        ),
    ]


def _show_manual(ctx: click.Context) -> None:
    from condor_cli.commands.common.manual import show_manual

    show_manual(str(ctx.command.name))


def _show_completion(ctx: click.Context, shell: str) -> None:
    from condor_cli.commands.common.completion import completion_script

    print(completion_script(ctx.command, shell))
