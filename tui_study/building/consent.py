"""consent.md as plain paragraphs, which every front door can show."""

from markdown_it import MarkdownIt
from markdown_it.token import Token


def _plain(inline: Token) -> str:
    text, address = "", ""
    for token in inline.children or ():
        if token.type == "link_open":
            address = str(token.attrs["href"]).removeprefix("mailto:")
        elif token.type == "link_close" and not text.endswith(address):
            text += f" ({address})"
        text += " " if token.type.endswith("break") else token.content
    return text


def consent_paragraphs(markdown: str) -> list[str]:
    paragraphs, bullet = [], ""
    for token in MarkdownIt("commonmark", {"html": False}).parse(markdown):
        if token.type == "list_item_open":
            bullet = f"{token.info}{token.markup} "
        elif token.content:
            paragraphs.append(bullet + (_plain(token) if token.children else token.content))
            bullet = ""
    return paragraphs
