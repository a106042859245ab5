"""A build's sequences as frames. Each distinct board is drawn, and embedded, once."""

from base64 import b64encode
from io import BytesIO
from typing import Any

from PIL import Image

from engine.grids.board import EMPTY, Board
from engine.narration import carried
from sessions.material import Build, Clip
from tui_study.pictures.animation import board_picture

_PICTURE_WIDTH, _SMALLEST_TILE = 120, 12


class Gallery:
    def __init__(self, builds: list[Build]) -> None:
        self._numbers: dict[Board, int] = {}
        self.summaries = [
            {
                "build": build.digest[:8] if len(builds) > 1 else "",
                "agent": agent,
                "condition": condition,
                "variants": variants,
            }
            for build in builds
            for agent in build.settings.agents
            for condition in build.settings.conditions
            if any(variants := self._variants(build, agent, condition))
        ]

    def _variants(self, build: Build, agent: str, condition: str) -> list[list[dict[str, Any]]]:
        clips = (build.clips(agent, condition, at) for at in range(build.settings.variants))
        return [list(map(self._sequence, variant)) for variant in clips]

    def _sequence(self, clip: Clip) -> dict[str, Any]:
        frames = [
            (
                self._numbers.setdefault(board, len(self._numbers)),
                board,
                clip.narration[at],
                "" if board.carrying == EMPTY else carried(board),
                clip.shading[at] if clip.shading else (),
            )
            for at, board in enumerate(clip.boards)
        ]
        return {"intentionality": f"{clip.intentionality:.4g}", "frames": frames}

    def pictures(self) -> list[tuple[int, int, str]]:
        """Width, height and PNG in base 64, by number."""
        return list(map(_png, self._numbers))


def _png(board: Board) -> tuple[int, int, str]:
    picture = board_picture(board, max(_SMALLEST_TILE, _PICTURE_WIDTH // board.width))
    file = BytesIO()
    picture.quantize(32, method=Image.Quantize.FASTOCTREE).save(file, "PNG")
    return picture.width, picture.height, b64encode(file.getvalue()).decode()
