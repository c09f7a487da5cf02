"""Terms and names as -long:new, -json and -xml print them, inside a top-level ad."""

from __future__ import annotations

from functools import lru_cache

from condor_cli.classad.expr import Expr, Term, unparse
from condor_cli.classad.literals import is_name, new_real, new_string
from condor_cli.classad.values import ERROR, AbsTime

_JSON_ESCAPES = {code: f"\\u{code:04X}" for code in range(32)}
_JSON_ESCAPES |= {
    ord(raw): "\\" + letter for raw, letter in zip('"\\\b\f\n\r\t', '"\\bfnrt', strict=True)
}


def new_name(name: str) -> str:
    return name if is_name(name) else new_string(name, "'")


def new_text(term: Term) -> str:
    if isinstance(term, str):
        return new_string(term)
    if isinstance(term, float):
        return new_real(term)
    return _new_expression(term) if isinstance(term, Expr) else unparse(term)


def json_name(name: str) -> str:
    plain = name.isprintable() and '"' not in name and "\\" not in name
    return f'"{name if plain else name.translate(_JSON_ESCAPES)}"'


def json_text(term: Term, one_line: bool = False, indent: str = "\n  ") -> str:
    if isinstance(term, str):
        return json_name(term)
    if isinstance(term, Expr):
        return _json_expression(term, one_line, indent)
    return "null" if term is None else unparse(term)


def xml_name(name: str) -> str:
    return _xml_escape(name).replace('"', "&quot;")


def xml_text(term: Term, indent: str = "\n    ") -> str:
    if isinstance(term, str):
        inside = new_string(term, "\0")[1:-1]  # with no quote to escape
        return f"<s>{_xml_escape(inside)}</s>"
    if isinstance(term, bool):
        return '<b v="t"/>' if term else '<b v="f"/>'
    if isinstance(term, int):
        return f"<i>{term}</i>"
    if isinstance(term, float):
        return f"<r>{new_real(term)}</r>"
    return "<un/>" if term is None else _xml_expression(term, indent)


def _xml_escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _contents(expr: Expr) -> list[Term] | dict[str, Term] | None:
    """The members of a list or the fields of a record, in the order they are printed."""
    from condor_cli.classad.nodes import ListNode, RecordNode
    from condor_cli.classad.unparser import record_order, term_of

    tree = expr.tree
    if isinstance(tree, ListNode):
        return [term_of(member) for member in tree.members]
    if isinstance(tree, RecordNode):
        return {name: term_of(tree.fields[name]) for name in sorted(tree.fields, key=record_order)}
    return None


@lru_cache(maxsize=4096)
def _new_expression(expr: Expr) -> str:
    from condor_cli.classad.unparser import NEW, spell

    return spell(expr.tree, NEW)


@lru_cache(maxsize=4096)
def _json_expression(expr: Expr, one_line: bool, indent: str) -> str:
    contents = _contents(expr)
    if contents is None:
        return f'"\\/Expr({json_name(_new_expression(expr))[1:-1]})\\/"'
    inner, outer = ("", "") if one_line else (indent + "  ", indent)
    if isinstance(contents, list):
        members = [inner + json_text(term, one_line, inner) for term in contents]
        return f"[{','.join(members)}{outer}]"
    fields = [
        f"{inner}{json_name(n)}: {json_text(t, one_line, inner)}" for n, t in contents.items()
    ]
    return f"{{{','.join(fields)}{outer}}}"


@lru_cache(maxsize=4096)
def _xml_expression(expr: Expr, indent: str) -> str:
    from condor_cli.classad.nodes import Literal

    contents = _contents(expr)
    if isinstance(contents, list):
        return f"<l>{''.join([xml_text(term, indent) for term in contents])}</l>"
    if contents is not None:
        inner = indent + "    "
        fields = [
            f'{inner}<a n="{xml_name(n)}">{xml_text(t, inner)}</a>' for n, t in contents.items()
        ]
        return f"<c>{''.join(fields)}{indent}</c>"
    value = expr.tree.value if isinstance(expr.tree, Literal) else None
    if isinstance(value, AbsTime):
        from condor_cli.classad.times import spell_time

        return f"<at>{spell_time(value)}</at>"
    return "<er/>" if value is ERROR else f"<e>{_xml_escape(_new_expression(expr))}</e>"
