"""A view as lines: all of it on a new screen, and after that only what has changed."""

from engine.description import agent_in_words, board_in_words, route_in_words
from engine.grids.board import Board
from sessions.protocol.phases.consent import GLYPH_SAMPLE
from sessions.view import Control, Option, Scene, View

PAUSE_WHILE_TYPING = "/pause"
# Clips are read out whole, and there is nothing to draw.
_POINTLESS = ("ascii", "speed", "play", "pause", "erase")


def useful_controls(view: View) -> list[Control]:
    return [control for control in view.controls if control.input.kind not in _POINTLESS]


def _keys(view: View) -> list[str]:
    if view.entry is not None:
        return [f"Type your answer and press Enter, or type {PAUSE_WHILE_TYPING}."]
    named = [
        f"{'Enter alone' if control.keys[-1] == 'enter' else control.keys[-1].upper()}: "
        f"{control.label}."
        for control in useful_controls(view)
        if control.label
    ]
    choosing = ["A number: choose."] if view.options else []
    return [" ".join(["You can type:", *choosing, *named, "?: hear this again."])] if named else []


def _option(option: Option) -> str:
    label = " ".join(option.label.split())
    return f"{option.key or '-'}. {label}{' (chosen)' if option.selected else ''}"


def _paragraphs(view: View) -> list[str]:
    return [paragraph for paragraph in view.text if GLYPH_SAMPLE not in paragraph]


def _standing(board: Board) -> tuple[int, ...]:
    return board.x, board.y, board.direction


def _scene(scene: Scene, before: Scene | None) -> list[str]:
    if before and (scene.board, _count(scene)) == (before.board, _count(before)):
        return []
    if before is None or scene.last_action is None:
        lines = [_count(scene) + ".", *board_in_words(scene.board), *scene.story[-1:]]
    else:
        moved = _standing(scene.board) != _standing(before.board)
        where = f" {agent_in_words(scene.board)}" if moved else ""
        lines = [f"{_count(scene)}. {scene.story[-1]}{where}"]
    if scene.shading != (before.shading if before else ()):
        lines.append(route_in_words(scene.shading))
    return lines


def _count(scene: Scene) -> str:
    """The caption without the state of play, which means nothing here."""
    return ", ".join(scene.caption.split(", ")[:2])


def tell(view: View, before: View | None) -> list[str]:
    if before is None or before.screen != view.screen:
        place = f" {view.where}." if view.where else ""
        lines = [
            "",
            f"{view.title.rstrip('.')}.{place} {view.progress:.0%} done.".replace("?.", "?"),
        ]
        # The same board needs no second telling, as when a round ends.
        carried_on = before and view.scene and view.scene.last_action is not None
        before = View("", "", scene=before.scene if before and carried_on else None)
    else:
        lines = []
    lines += [text for text in _paragraphs(view) if text not in before.text]
    if view.scene:
        lines += _scene(view.scene, before.scene)
    changed = [option for option in view.options if option not in before.options]
    lines += [_option(option) for option in changed if option.selected or not before.options]
    if view.code and not before.code:
        lines += [view.code, f"Spelled out: {' '.join(view.code)}"]
    if view.notice and view.notice != before.notice:
        lines.append(view.notice)
    return lines


def prompt(view: View, before: View | None) -> list[str]:
    """The keys, when they are new. `before` is the view at the last prompt."""
    same = before and before.screen == view.screen and _keys(before) == _keys(view)
    return [] if same else _keys(view)
