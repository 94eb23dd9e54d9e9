"""A result of the library, in its three forms."""

import html
import json
from collections.abc import Iterator, Mapping
from typing import Any

from ._library import Handle, lib


def _decoded(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


class Report(Mapping[str, Any]):
    """What the command would print.  As a mapping it is what `--json` gives.

    `text` is the plain report, `html` the page of `--report`, and `program` the one that `tune`
    chose.  Each is "" if there is none.  A notebook shows the page.
    """

    __module__ = "netc"

    def __init__(self, result: Handle | int) -> None:
        self.text = _decoded(lib.netc_result_text(result))
        self.html = _decoded(lib.netc_result_html(result))
        self.program = _decoded(lib.netc_result_program(result))
        self._values: dict[str, Any] = json.loads(lib.netc_result_json(result))

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return self.text.rstrip("\n") or repr(self._values)

    def _repr_html_(self) -> str:
        if not self.html:
            return f"<pre>{html.escape(self.text)}</pre>"
        # A frame keeps the page's styles and the notebook's apart.
        return (
            f'<iframe sandbox title="netc report" srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 40em; border: 0"></iframe>'
        )
