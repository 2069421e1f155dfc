"""Lets a value show itself at Python's prompt and in a notebook, without importing the tables.

The tables are a layer above the values. The package's ``__init__`` joins the two.
"""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

Medium = Literal["text", "html"]


class Displayed:
    render: ClassVar[Callable[[Any, Medium], str]]

    def __repr__(self) -> str:
        return Displayed.render(self, "text")

    def _repr_html_(self) -> str:
        return Displayed.render(self, "html")
