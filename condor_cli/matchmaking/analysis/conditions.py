"""What to say about a clause that fails: who wrote it, what it asks, what exists, and the fix."""

import re
from collections.abc import Sequence
from functools import lru_cache

from condor_cli.classad.ad import MISSING, Ad
from condor_cli.classad.eval.evaluate import evaluate
from condor_cli.classad.expr import Expr, Term, term_of, unparse
from condor_cli.classad.syntax.inspection import conjuncts
from condor_cli.classad.syntax.nodes import Chain, Name, Select, ungroup, walk
from condor_cli.classad.syntax.unparser import spell_value
from condor_cli.classad.table import AdTable
from condor_cli.classad.values import Value, is_true
from condor_cli.errors import nearest
from condor_cli.matchmaking.analysis.clauses import is_record, machine_names, reached
from condor_cli.tuples import NamedTuple

_PARTS_OF_POLICY = ("start", "withinresourcelimits")
SLOT_POLICY = ("requirements", *_PARTS_OF_POLICY)

_ADDED_BY_SUBMIT = r"""(?ix) \(* (?:
      TARGET\.(\w+)\ >=\ Request\1 \)* $
    | TARGET\.FileSystemDomain\ ==\ MY\.
    | TARGET\.Has(?:FileTransfer|JobDeferral|SelfCheck|PerFileEnc|Docker|Container|Java|SIF|Sandbox)
    | countMatches\(MY\.Require
    | versioncmp\(split\(TARGET\.CondorVersion
    | time\(\)\ \+\ ScheddInterval )"""
_SIZE_KNOBS = {"cpus": "NUM_CPUS", "memory": "MEMORY", "disk": "DISK"}
_UNITS = {"memory": " (MiB)", "disk": " (KiB)"}
_VALUES_SHOWN = 4
_LONGEST_VALUE = 120


class Finding(NamedTuple):
    """One reason why a job does not run, with the evidence and the remedy."""

    problem: str
    facts: Sequence[str] = ()
    fix: str | None = None

    def lines(self, indent: str = "") -> list[str]:
        details = [*self.facts, f"Fix: {self.fix}"] if self.fix else self.facts
        return [indent + self.problem, *(f"{indent}  {detail}" for detail in details)]


class Clause(NamedTuple):
    """One of the conditions that `&&` joins, and whether the user or condor_submit wrote it."""

    term: Term
    by_user: bool

    @property
    def text(self) -> str:
        return _without_brackets(self.term) if isinstance(self.term, Expr) else unparse(self.term)


@lru_cache(maxsize=256)
def _without_brackets(expression: Expr) -> str:
    return unparse(term_of(ungroup(expression.tree)))


def attributed(requirements: Term, here: Ad) -> list[Clause]:
    """The clauses of a job's Requirements. condor_submit puts its own after the user's."""
    tree = requirements.tree if isinstance(requirements, Expr) else None
    if not (isinstance(tree, Chain) and tree.operators[0] == "&&"):
        return [Clause(term, True) for term in conjuncts(requirements)]
    platform = {f"(TARGET.{name} == {unparse(here.get(name))})" for name in ("Arch", "OpSys")}
    parts = [term_of(operand) for operand in tree.operands]
    users = len(parts)
    while users and (
        (text := unparse(parts[users - 1])) in platform or re.match(_ADDED_BY_SUBMIT, text)
    ):
        users -= 1
    return [Clause(term, n < users) for n, part in enumerate(parts) for term in conjuncts(part)]


def spellings(term: Term, ad: Ad) -> dict[str, str]:
    """The names that the expression reads, however indirectly, as it spells them."""
    names: dict[str, str] = {}
    for expression in reached(term, ad):
        for name in _names_read(expression):
            names.setdefault(name.lower(), name)
    return names


@lru_cache(maxsize=256)
def _names_read(expression: Expr) -> list[str]:
    read = (expression.references | expression.target_references) - {"currenttime"}
    named = (node for node in walk(expression.tree) if isinstance(node, (Name, Select)))
    return [node.name for node in named if node.name.lower() in read]


def own_values(term: Term, ad: Ad, other: Ad | None, now: int) -> list[str]:
    """The attributes that the expression reads in its own ad, with their values."""
    read = {name for expression in reached(term, ad) for name in expression.references}
    return [
        f"{name} = {_shown(ad.value(name, other, now))}"
        + _UNITS.get(key.removeprefix("request"), "")
        for key, name in spellings(term, ad).items()
        if key in read and key in ad.terms
    ]


def foreign_names(term: Term, ad: Ad) -> list[str]:
    """The attributes that the expression looks for in the other ad."""
    keys = {key for expression in reached(term, ad) for key in machine_names(expression, ad)}
    return [name for key, name in spellings(term, ad).items() if key in keys]


def failing_clause(clause: Clause, job: Ad, slots: AdTable, now: int, *, ours: bool) -> Finding:
    """Why the slots fail a clause. If they are `ours`, the fix may be to change a knob."""
    author = "your requirements" if clause.by_user else "added by condor_submit"
    asked = own_values(clause.term, job, slots.ad(0), now)
    names = foreign_names(clause.term, job)
    if isinstance(clause.term, Expr) and "requiregpus" in clause.term.references:
        facts = [f"Asked: RequireGPUs = {unparse(job.get('RequireGPUs'))}"]
        facts += [f"Asked: {text}" for text in asked if not text.startswith("RequireGPUs")]
        fix = "Relax require_gpus or the gpus_ limits."
        return Finding(f"{clause.text} ({author})", [*facts, *_gpu_facts(slots)], fix)
    facts = [f"Asked: {text}" for text in asked]
    facts += [f"Exists: {_existing(name, job, slots, now)}" for name in names]
    fix = _fix(clause, job, slots, names, ours)
    return Finding(f"{clause.text} ({author})", facts, fix)


def _gpu_facts(slots: AdTable) -> list[str]:
    records = [
        unparse(term)
        for slot in slots.ads()
        for key, term in slot.terms.items()
        if key.startswith("gpus_") and is_record(term)
    ]
    if len(records) > _VALUES_SHOWN:
        records[_VALUES_SHOWN:] = [f"{len(records) - _VALUES_SHOWN} more GPUs"]
    return [f"Exists: {text}" for text in records or ["no GPU"]]


def _having(name: str, slots: AdTable) -> AdTable:
    return slots.keep([cell is not MISSING for cell in slots.column(name)])


def _shown(value: Value) -> str:
    text = spell_value(value)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "..."


def _existing(name: str, job: Ad, slots: AdTable, now: int) -> str:
    having = _having(name, slots)
    if not having:
        return f"no slot has {name}"
    unit = _UNITS.get(name.lower(), "")
    values = having.values(name, job, now)
    texts = list(dict.fromkeys(map(_shown, values)))
    numbers = [v for v in values if isinstance(v, (int, float)) and not isinstance(v, bool)]
    if len(texts) > 1 and len(numbers) == len(values):
        return f"{name} from {min(numbers)} to {max(numbers)}{unit}"
    more = f" and {len(texts) - _VALUES_SHOWN} more" if len(texts) > _VALUES_SHOWN else ""
    return f"{name} = {', '.join(texts[:_VALUES_SHOWN])}{more}{unit}"


def _fix(clause: Clause, job: Ad, slots: AdTable, names: list[str], ours: bool) -> str:
    if sized := re.fullmatch(r"(?i)TARGET\.(\w+) >= Request\1", clause.text):
        return too_large(sized[1], max(slots.integers(sized[1])), ours=ours)
    for name in names:
        if not _having(name, slots):
            guess = _nearest_existing(name, slots)
            change = (
                f"Write {guess} for {name}" if guess else f"Take {name} out of the requirements"
            )
            if not ours:
                return _either(change)
            publish = f"publish {name} with STARTD_ATTRS"
            return _either(change, publish) if clause.by_user else _either(publish)
    for key, name in spellings(clause.term, job).items():
        if not names and key in job.terms and _having(key, slots):
            return f"{name} is looked up in the job first: write TARGET.{name} for the slot's."
    if clause.by_user:
        return "Change this clause, in the submit file or with condor_qedit."
    if re.match(r"TARGET\.(Arch|OpSys) ==", clause.text):
        return f"Name {names[0]} in your requirements, and condor_submit leaves this clause out."
    return "Drop the submit command that needs this."


def _nearest_existing(name: str, slots: AdTable) -> str | None:
    # A table's spellings also have those of ads that were left out of it.
    known = {spelling for each in slots.spellings() for spelling in each.values()}
    while (guess := nearest(name, known, cutoff=0.85)) and not _having(guess, slots):
        known.remove(guess)
    return guess


def too_large(resource: str, largest: int, *, ours: bool) -> str:
    key = resource.lower()
    command = f"request_{key}"
    lower = f"Lower {command} to {largest} or less" if largest else f"Remove {command}"
    knob = _SIZE_KNOBS.get(key, "MACHINE_RESOURCE_" + resource)
    return _either(lower, f"raise {knob} if the machine has more") if ours else _either(lower)


def _either(*ways: str) -> str:
    text = ", or ".join(ways)
    return text[0].upper() + text[1:] + "."


def refusing_clauses(slot: Ad, job: Ad, now: int, *, ours: bool) -> list[Finding]:
    """The clauses of the slot's own policy that turn the job away."""
    findings = []
    for source, clause in slot_clauses(slot):
        value = evaluate(clause.term, slot, job, now)
        if not is_true(value) and not (ours and source != "START"):
            facts = [f"The slot has: {text}" for text in own_values(clause.term, slot, job, now)]
            names = foreign_names(clause.term, slot)
            facts += [
                f"The job has: {name} = {_shown(job.value(name, slot, now))}" for name in names
            ]
            ways = [f"set +{name} in the submit file" for name in names if name not in job][:1]
            if ours:
                ways.append("change START")
            fix = _either(*ways) if ways else None
            problem = (
                f"{slot.text('Name')} refuses: {source}'s {clause.text} is {spell_value(value)}"
            )
            findings.append(Finding(problem, facts, fix))
    return findings


def slot_clauses(slot: Ad) -> list[tuple[str, Clause]]:
    """The clauses of a slot's Requirements, each with the attribute in which it is written."""
    found = []
    for term in conjuncts(slot.get("Requirements")):
        name = Clause(term, True).text
        if name.isidentifier() and name.lower() in _PARTS_OF_POLICY:
            source = "START" if name.lower() == "start" else name
            found += [(source, Clause(part, True)) for part in conjuncts(slot.get(name))]
        else:
            found.append(("Requirements", Clause(term, True)))
    return found
