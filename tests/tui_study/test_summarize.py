import json

import networkx as nx
import pytest
from PIL import Image

from tests.summary_support import WORKED


def test_out_holds_a_gif_of_each_sequence_its_narration_and_the_mdp(cli, tmp_path):
    out = tmp_path / "new" / "summary"
    document = cli("summarize", "A", "--method=sampled", "--budget=2", "--out", out, "--json").json
    assert json.loads((out / "summary.json").read_text()) == document
    for number, sequence in enumerate(document["sequences"], 1):
        with Image.open(out / f"sequence-{number:02}.gif") as gif:
            assert gif.n_frames == len(sequence["states"])  # idle steps keep their frames
        assert all(line in (out / "narration.txt").read_text() for line in sequence["narration"])
    graph = nx.read_graphml(out / "mdp.graphml")
    assert graph.number_of_edges() == len((out / "mdp.csv").read_text().splitlines()) - 1
    assert set(graph) == set(json.loads((out / "mdp-states.json").read_text())["states"])
    assert len(cli("summarize", "--mdp", out / "mdp.csv", "--json").json["sequences"]) == 10


def test_the_report_narrates_and_sets_the_pace_beside_the_truth(cli):
    document, report = cli("summarize", "B", "--json").json, cli("summarize", "B").out
    assert document["sequences"][9]["narration"][0] in report
    assert f"{document['pace']['true_steps']:.1f}" in report
    again = cli("summarize", "B", "--threshold", document["threshold"], "--json").json
    assert again == document


@pytest.mark.parametrize("command", ["summarize", "compare"])
def test_a_folder_in_use_is_left_alone(cli, tmp_path, command):
    (tmp_path / "mdp.csv").write_text("mine")
    assert cli(command, "A", "--out", tmp_path).status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summarize"], "either an agent or --mdp"),
        (["summarize", "A", "--mdp", WORKED], "not both"),
        (["summarize", "--mdp", "absent.csv"], "absent.csv"),
        (["summarize", "A", "--method", "hilights"], "Did you mean highlights?"),
        (["summarize", "A", "--context", 7], "0 to 6"),
        (["summarize", "A", "--budget", 0], "budget cannot be 0"),
        (["summarize", "A", "--threshold", "high"], "0 to 1, or auto"),
        (["summarize", "A", "--threshold", "nan"], "0 to 1, or auto"),
        (["summarize", "A", "--play"], "needs a terminal"),
        (["compare"], "at least one agent"),
        (["compare", "A", "--methods", "best", "sampled"], "no method called 'best'"),
    ],
)
def test_a_mistake_gets_its_cause(cli, arguments, cause):
    result = cli(*arguments)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_compare_scores_at_equal_steps_and_draws_the_figure(cli, tmp_path):
    options = ["--methods", "intentional", "calibrated", "--seeds=2", "--steps=60"]
    report = cli("compare", "novice", "B", *options, "--out", tmp_path)
    assert "not people" in report.out
    with Image.open(tmp_path / "comparison.png") as figure:
        assert figure.width > 1000
    agents = json.loads((tmp_path / "comparison.json").read_text())["agents"]
    assert list(agents) == ["novice", "B"]
    for agent in agents.values():
        intentional, calibrated = agent["methods"].values()
        assert 55 <= calibrated["steps_shown"] <= intentional["steps_shown"] == 60
        assert calibrated["pace_error"] < 0.05 < intentional["pace_error"]
        errors = [each["viewers"]["rules"]["action_error"] for each in (calibrated, intentional)]
        assert errors[0] < errors[1]
        assert f"{errors[0]:.3f}" in report.out


@pytest.mark.filterwarnings("error:constrained_layout")
def test_the_figure_keeps_its_layout_where_scores_have_no_meaning(cli, tmp_path):
    (tmp_path / "idle.py").write_text("def act(seen): return 6")
    agents = f"{tmp_path / 'idle.py'}:act", "expert"
    options = "--methods", "intentional", "sampled", "--seeds", 1, "--episodes", 5
    assert cli("compare", *agents, *options, "--out", tmp_path / "scores").status == 0
    assert (tmp_path / "scores" / "comparison.png").stat().st_size > 10_000
