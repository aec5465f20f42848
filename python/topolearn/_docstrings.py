"""Lets each parameter be described once, in the class that declares it."""

import inspect
import re

_HEADING = re.compile(r"(?m)^(Parameters|Attributes)\n-+\n")
_own_docstrings: dict[type, str] = {}


def inherit_sections(cls: type) -> None:
    """Adds the parameters and attributes of a class's bases in this package to its docstring."""
    summary = inspect.cleandoc(cls.__doc__ or "")
    _own_docstrings[cls] = summary
    sections: dict[str, list[str]] = {"Parameters": [], "Attributes": []}
    for base in cls.__mro__:
        if not base.__module__.startswith("topolearn."):
            continue
        _, *parts = _HEADING.split(_own_docstrings.get(base, inspect.cleandoc(base.__doc__ or "")))
        for heading, text in zip(parts[::2], parts[1::2], strict=True):
            sections[heading].append(text.strip())
    blocks = ["\n".join([heading, "-" * len(heading), *texts]) for heading, texts in sections.items()]
    cls.__doc__ = "\n\n".join([_HEADING.split(summary)[0].strip(), *blocks])
