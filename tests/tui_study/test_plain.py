import asyncio
import subprocess
import sys

from engine.description import board_in_words
from engine.grids.world import World
from sessions.live import Journal
from sessions.scripted import Model
from sessions.seat import Status
from sessions.store import Store
from tests.studies import EVERYTHING, TINY, make_study
from tui_study.plain import converse


def talk(folder, answer):
    """`answer(live)` gives each typed line. Returns what was written and what was stored."""

    async def main(store):
        written = []
        async with Journal(store, held_key_s=0) as journal:
            live = await journal.connect_local("plain")

            async def read_line():
                return answer(live)

            await converse(live, read_line, written.append)
            await live.close()
        return "".join(written), live

    with Store(folder) as store:
        text, live = asyncio.run(main(store))
        with store.snapshot() as now:
            return text, live, list(now.results(live.participant))


def test_every_phase_can_be_done_in_plain_text(tmp_path, cli):
    folder, models = make_study(tmp_path, EVERYTHING), []

    def answer(live):
        models[:] = models or [Model(folder.current_build(), live.participant.seat)]
        view = live.view
        if view.entry is not None:
            return "=1+1 \x1b[2J好" if "Anything else?" in view.text else "30"
        key = models[0].key(view) or "x"
        return "" if key == "enter" else key

    text, live, events = talk(folder, answer)
    assert live.status is Status.FINISHED
    assert text.replace("\n", "").isprintable()
    assert text.isascii()
    assert f"\n{live.view.code}\n" in text
    for clip in folder.current_build().clips("weak", "mapped", live.participant.seat.variant):
        assert all(line in text for line in clip.narration)
    assert "Expected to go to column" in text
    assert (events[0].note["door"], events[0].note["mode"]) == ("local", "plain")
    assert [event.outcome for event in events if event.outcome][-1]["text"] == "=1+1  [2J好"
    assert cli("audit", tmp_path).status == 0


def test_run_plain_resumes_inside_a_scenario_and_takes_no_word_for_its_letters(tmp_path):
    make_study(tmp_path, TINY)

    def run(typed):
        command = [sys.executable, "-m", "tui_study", "run", tmp_path, "--plain"]
        return subprocess.run(command, input=typed, capture_output=True, check=True).stdout.decode()

    first = run(b"\r\nY\r\n\n\n\n\nl l\nflip\n\xe9\nturn right\n")
    assert "flip does nothing here" in first
    assert "Round 1 of 2, steps so far: 3.\nThe grid has 5 columns" in run(b"")


def test_a_board_in_words_places_every_wall_and_hazard():
    world = World("MiniGrid-LavaGapS7-v0")
    env = world.make_env()
    lines = board_in_words(world.layout.board(world.reset(env, 0)))
    column, gap = (int(number) + 1 for number in env.gap_pos)
    (lava,) = [line for line in lines if line.startswith("Lava")]
    assert f"column {column}, rows 2 to {gap - 1}" in lava
    assert "The green goal: column 6, row 6." in lines
    assert lines[-1].startswith("The agent is at column 2, row 2, facing right")
