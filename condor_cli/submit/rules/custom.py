"""Attributes set by name: SUBMIT_ATTRS from the configuration, then `+Name` and `MY.Name`."""

from __future__ import annotations

import re

from condor_cli.classad.expr import parse
from condor_cli.classad.literals import is_name
from condor_cli.errors import UserError
from condor_cli.jobs.status import HELD, IDLE
from condor_cli.submit.page import Page

_SET_BY_THE_QUEUE = ("clusterid", "procid", "qdate", "globaljobid", "totalsubmitprocs", "mytype")


def apply(page: Page) -> None:
    config = page.context.submitter.config
    for listed in config.words("SUBMIT_ATTRS"):
        attribute = listed.removeprefix("+")
        if config.get(attribute) is not None:
            page.set(attribute, config.term(attribute))
    for name in page.settings:
        if name.startswith("MY."):
            _set_attribute(page, name, name[3:])


def _set_attribute(page: Page, name: str, attribute: str) -> None:
    if not is_name(attribute):
        remedy = "A name has only letters, digits and '_', and starts with no digit."
        raise UserError(f"'{attribute}' cannot name an attribute.", page.origin(name), remedy)
    key = attribute.lower()
    if key in _SET_BY_THE_QUEUE:
        return page.hint(name, f"+{attribute} is ignored: the queue sets it.", None)
    try:
        page.assign(name, attribute, parse)
    except UserError as error:
        text = page.settings[name]
        if isinstance(text, str) and not re.search(r'["()<>=!&|?\n#]', text):
            error.remedy = f'Text needs double quotes: +{attribute} = "{text[:100]}"'
        raise
    if key in ("owner", "user", "jobstatus"):
        _check_protected(page, name, attribute)
    return None


def _check_protected(page: Page, name: str, attribute: str) -> None:
    submitter = page.context.submitter
    user = f"{submitter.owner}@{submitter.config.text('UID_DOMAIN')}"
    allowed = {"owner": (submitter.owner, None), "user": (user, None), "jobstatus": (IDLE, HELD)}
    choices = allowed[attribute.lower()]
    if page.computed(choices.__contains__, attribute) is not True:
        only = " or ".join(str(choice) for choice in choices if choice)
        cause = f"Setting {attribute} to anything but {only} is not permitted."
        raise UserError(cause, page.origin(name))
