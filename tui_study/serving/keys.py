"""A terminal's bytes as key and paste events.

Textual's parser types an unknown escape sequence out letter by letter, which in a study would be
recorded as answers. Here such a sequence is dropped whole.
"""

import codecs
import re

from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS

Typed = events.Key | events.Paste

_SENT_FOR = {
    "up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "enter": "\r",
    "space": " ", "tab": "\t", "backspace": "\x7f", "pageup": "\x1b[5~", "pagedown": "\x1b[6~",
}  # fmt: skip
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_SEQUENCE = r"\x1b\[\[[A-E]|\x1b\[(?!\[)[0-?]*[ -/]*[@-~]|\x1b\[\d+\$|\x1bO[0-9;]*[@-~]"
_UNFINISHED = r"\x1b(?:\[\[|\[[0-?]{0,32}[ -#%-/]{0,4}|\[\?[0-?]{0,32}\$|O[0-9;]{0,8})?\Z"
_TOKEN = re.compile(rf"(?P<unfinished>{_UNFINISHED})|{_SEQUENCE}|.", re.DOTALL)
# After this long, a lone Escape or an unended paste no longer changes what the next key means.
_PATIENCE_S = 2.0


def key_bytes(*keys: str) -> bytes:
    """What a terminal sends for these keys. Anything but a key's name is typed as it stands."""
    return "".join(_SENT_FOR.get(key, key) for key in keys).encode()


def _key(token: str) -> events.Key | None:
    known = ANSI_SEQUENCES_KEYS.get("\r" if token == "\n" else token)
    if isinstance(known, tuple):
        return events.Key(known[0].value, " " if token == " " else None)
    character = known if isinstance(known, str) else token
    if len(character) == 1 and character.isprintable():
        return events.Key(character, character)
    return None


class KeyDecoder:
    def __init__(self) -> None:
        self._text = codecs.getincrementaldecoder("utf-8")("ignore")
        self._unfinished = ""
        self._pasting = False
        self._previous = ""
        self._heard_at = 0.0

    def decode(self, data: bytes, now: float) -> list[Typed]:
        if now - self._heard_at > _PATIENCE_S:
            self._unfinished, self._pasting = "", False
        self._heard_at = now
        text, self._unfinished = self._unfinished + self._text.decode(data), ""
        typed: list[Typed] = []
        for match in _TOKEN.finditer(text):
            token, previous = match[0], self._previous
            self._previous = token
            if match["unfinished"]:
                self._unfinished = token
            elif token in (_PASTE_START, _PASTE_END):
                self._pasting = token == _PASTE_START
            elif token == "\x1b" or previous + token == "\r\n":
                continue
            elif self._pasting:
                if not (typed and isinstance(typed[-1], events.Paste)):
                    typed.append(events.Paste(""))
                typed[-1].text += token if len(token) == 1 else ""  # type: ignore[union-attr]
            elif key := _key(token):
                typed.append(key)
        return typed
