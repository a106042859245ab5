"""Rows as CSV that Excel, R and pandas all read the same way."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from operator import call, itemgetter
from typing import Any

from sessions.tables.columns import Column, Kind, Row, Table

LINE_END = "\r\n"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠']|[\t\r]")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_NOT_READ_AS_TEXT = re.compile(
    rf"(?=\D*\d)(?:{_MONTH}|[ap]m|[\W\de])*+"  # a number, date, time or amount
    r"|\s*(?:true|false|t|f|n/?a|nan|null|none|inf|infinity|<na>|0x[\da-f]+|#[\w/ ]+[!?]?)\s*",
    re.IGNORECASE,
)
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def _cell(text: str, guarded: object) -> str:
    """The apostrophe is the only mark that keeps a spreadsheet from interpreting a CSV cell."""
    text = "'" + text if guarded else text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _number(value: float) -> str:
    """Without the last digits of a float's rounding error. A spreadsheet keeps 15 at most."""
    return f"{round(value, 12) + 0.0:.15g}"


def _time(utc_ms: int) -> str:
    return f"{datetime.fromtimestamp(utc_ms // 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"


_FORMATS: dict[Kind, Callable[[Any], str]] = {
    "name": lambda name: _cell(name, _FORMULA.match(name)),
    "text": lambda text: _cell(text, _FORMULA.match(text) or _NOT_READ_AS_TEXT.fullmatch(text)),
    "integer": str,
    "number": _number,
    "boolean": lambda value: "TRUE" if value else "FALSE",
    "time": _time,
}


def _formatter(column: Column) -> Callable[[Any], str]:
    """Most columns repeat a few values, and a look-up is far quicker than formatting."""
    write = _FORMATS[column.kind]
    return lru_cache(maxsize=8192)(lambda value: "" if value is None else write(value))


class CsvText:
    def __init__(self, table: Table[Any]) -> None:
        self.header = ",".join(each.name for each in table.columns + table.listed) + LINE_END
        self.line_count = 0
        self._values = itemgetter(*(column.name for column in table.columns))
        self._formats = list(map(_formatter, table.columns))
        self._listed = [(column.name, _formatter(column)) for column in table.listed]

    def lines(self, rows: Iterable[Row]) -> str:
        lines: list[str] = []
        for row in rows:
            start = ",".join(map(call, self._formats, self._values(row)))
            if self._listed:
                items = zip(*[map(write, row[name]) for name, write in self._listed], strict=True)
                lines += map(f"{start},".__add__, map(",".join, items))
            else:
                lines.append(start)
        self.line_count += len(lines)
        return LINE_END.join([*lines, ""])
