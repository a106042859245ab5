"""`tui-study beliefs`"""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import App, Parameter

from agents.beliefs import DEFAULT_MEMORY_GB, LearnerName
from engine.errors import UserError
from tui_study.commands.options import Json, Positive, Seed
from tui_study.commands.output import print_json, print_table

if TYPE_CHECKING:
    from agents.beliefs.playing import Player
    from agents.beliefs.run import CurvePoint
    from agents.beliefs.store import Record
    from tui_study.beliefs.explanation import Explanation

beliefs = App(
    name="beliefs",
    help="Learn and show what a value-based agent expects to happen.",
    help_epilogue="""For example:

    tui-study beliefs train --env Taxi-v4 --out taxi
    tui-study beliefs explore taxi""",
)

Agent = Annotated[
    str, Parameter(help="A folder from `beliefs train`; or any AGENT, for its model-based map.")
]
State = Annotated[
    str | None,
    Parameter(
        help="An observation such as 328 or 10,7,0, or a state's number. Default: a random start.",
        allow_leading_hyphen=True,
    ),
]
Action = Annotated[str | None, Parameter(help="A number or a name. Default: the agent's choice.")]
Env = Annotated[str | None, Parameter(help="The Minigrid world of an AGENT. Default: DoorKey-5x5.")]
Model = Annotated[bool, Parameter(help="Show what will happen by the rules, not the learned map.")]

_CURVE_NAME = "learning-curve"
_CURVE_ROWS = 10


@beliefs.command(help_epilogue="")
def train(
    *,
    env: str,
    out: Path,
    learner: LearnerName = "q",
    episodes: int | None = None,
    alpha: float | None = None,
    alpha_decay: float | None = None,
    gamma: float | None = None,
    epsilon: float | None = None,
    explore: float | None = None,
    bins: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    env_arg: tuple[str, ...] = (),
    step_limit: Positive | None = None,
    memory: float = DEFAULT_MEMORY_GB,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Train a value-based agent, learning its belief map H beside Q.

    Settings that you leave out get values that suit the environment and learner.

    For example:

        tui-study beliefs train --env Taxi-v4 --learner q --out taxi
        tui-study beliefs train --env MountainCar-v0 --bins "-0.8,-0.4,0;-0.02,0,0.02" --out car

    Parameters
    ----------
    env
        A Gymnasium or Minigrid id, or module:Id for one that your own module registers.
    out
        A new folder for the agent.
    learner
        Only dqn needs torch.
    episodes
        How many episodes to learn from.
    alpha
        The step size. Given alone, it stays constant.
    alpha_decay
        A pair's step is alpha / (1 + this * its updates so far). Tabular learners only.
    gamma
        The discount.
    epsilon
        The chance of a random action, which falls to this from 1.
    explore
        The share of the episodes over which it falls.
    bins
        Inner edges for each continuous quantity, with semicolons between quantities.
    env_arg
        name=value for the environment, such as is_rainy=true. May be repeated.
    step_limit
        Steps before an episode is cut short. Default: the environment's own, or 1,000.
    memory
        Refuse a map that needs more gigabytes than this.
    """
    from agents.beliefs.run import train_into
    from agents.beliefs.settings import default_settings
    from agents.beliefs.tasks.making import make_task, parse_arguments
    from agents.beliefs.tasks.space import parse_bins
    from agents.beliefs.tasks.task import TaskSpec

    edges = None if bins is None else parse_bins(bins)
    spec = TaskSpec(env=env, arguments=parse_arguments(env_arg), bins=edges, step_limit=step_limit)
    task = make_task(spec)
    settings = default_settings(
        task, learner, episodes=episodes, alpha=alpha, alpha_decay=alpha_decay, gamma=gamma,
        epsilon=epsilon, explore=explore, memory=memory, seed=seed,
    )  # fmt: skip
    record, curve = train_into(out, spec, task, settings)
    _write_curve(out, record, curve)
    if json:
        points = [point._asdict() for point in curve]
        print_json({"path": out, **record.model_dump(), "curve": points})
    else:
        _print_training(out, record, curve)


def _write_curve(out: Path, record: "Record", curve: "list[CurvePoint]") -> None:
    from tui_study.beliefs.figures import write_curve_picture

    lines = ["episodes,mean_return", *(f"{played},{mean:.10g}" for played, mean in curve)]
    (out / f"{_CURVE_NAME}.csv").write_text("\n".join(lines) + "\n", "utf-8")
    title = f"{record.settings.learner} in {record.task.env}"
    write_curve_picture(out / f"{_CURVE_NAME}.png", curve, title, record.mean_return)


def _print_training(out: Path, record: "Record", curve: "list[CurvePoint]") -> None:
    shown = curve[:: -max(1, len(curve) // _CURVE_ROWS)][::-1]
    rows = [[f"{played:,}", f"{mean:.3f}"] for played, mean in shown]
    print_table("Learning curve, exploration included", ["Episode", "Recent mean return"], rows)
    sampled = record.sampled_episodes
    method = "exact" if sampled is None else f"over {sampled:,} episodes"
    print(f"The greedy policy's mean return is {record.mean_return:.3f} ({method}).")
    print(
        f"After {record.steps:,} steps, the residual |H·R − Q| is at most "
        f"{record.max_residual:.2g}. Weighted by experience, its mean is "
        f"{record.mean_residual:.2g}, and that of |Q| is {record.mean_absolute_q:.3g}."
    )
    print(f"Saved in {out}, with {_CURVE_NAME}.csv and {_CURVE_NAME}.png.")
    own_code = ["--env", record.task.env] if ":" in record.task.env else []
    print("Next:", shlex.join(["tui-study", "beliefs", "explore", str(out), *own_code]))


def _open(
    agent: str, env: str | None, model: bool, state: str | None, action: str | None, seed: int
) -> "tuple[Explanation, Player]":
    from agents.beliefs.playing import Player
    from agents.beliefs.subject import open_subject
    from tui_study.beliefs.explanation import Explanation
    from tui_study.beliefs.scenes import make_scene

    subject = open_subject(agent, env, model)
    scene, player = make_scene(subject.task), Player(subject.task, subject.policy, seed)
    at = player.episode()[0].state if state is None else scene.parse_state(state)
    chosen = int(subject.policy[at].argmax()) if action is None else scene.parse_action(action)
    return Explanation(subject, scene, at, chosen), player


@beliefs.command(help_epilogue="")
def show(
    agent: Agent,
    /,
    *,
    state: State = None,
    action: Action = None,
    versus: str | None = None,
    model: Model = False,
    env: Env = None,
    png: Path | None = None,
    gif: Path | None = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Show the map for a state and action, and how expected rewards add up to Q.

    For example:

        tui-study beliefs show blackjack --state 10,7,0 --action hit --versus stick
        tui-study beliefs show taxi --state 407 --png trip.png --gif trip.gif
        tui-study beliefs show A

    Parameters
    ----------
    versus
        A second action, to show what the agent expects more and less of than with that one.
    png
        A new file for the figure: of the contrast, if --versus is given.
    gif
        A new file for an episode from this state, with the map at each step.
    """
    from dataclasses import replace

    from tui_study.beliefs.report import print_report, report_document

    for path in filter(None, (png, gif)):
        if path.exists() or png == gif:
            raise UserError(f"{path} would be overwritten.", "Give a new file name.")
    explanation, _ = _open(agent, env, model, state, action, seed)
    contrast = None
    if versus is not None:
        contrast = replace(explanation, versus=explanation.scene.parse_action(versus))
        if contrast.versus == contrast.action:
            name = explanation.scene.task.action_names[contrast.action]
            raise UserError(f"Both actions are {name!r}.", "Give another --action or --versus.")
    files = _write_pictures(explanation, contrast, seed, png, gif) if png or gif else {}
    if json:
        print_json(report_document(explanation, contrast) | files)
        return
    print_report(explanation, contrast)
    for path in files.values():
        print(f"Wrote {path}.")


def _write_pictures(
    explanation: "Explanation",
    contrast: "Explanation | None",
    seed: int,
    png: Path | None,
    gif: Path | None,
) -> dict[str, Any]:
    from agents.beliefs.playing import Player
    from tui_study.beliefs.figures import map_figure, write_gif

    drawn, subject = contrast or explanation, explanation.subject
    if drawn.map is None:
        raise UserError(drawn.sentence, "Choose another state or action to draw.")
    files = {name: path for name, path in (("png", png), ("gif", gif)) if path}
    for name, path in files.items():
        player = Player(subject.task, subject.policy, seed)  # so that both show the same episode
        path.parent.mkdir(parents=True, exist_ok=True)
        if name == "png":
            map_figure(drawn, player).savefig(path, format="png")
        else:
            write_gif(path, explanation, player)
    return files


@beliefs.command(help_epilogue="")
def explore(
    agent: Agent,
    /,
    *,
    state: State = None,
    action: Action = None,
    model: Model = False,
    env: Env = None,
    seed: Seed = 0,
) -> None:
    """Step through an episode, with the heat map following it.

    For example:

        tui-study beliefs explore taxi --state 407
    """
    from tui_study.beliefs.explorer import Explorer

    first, player = _open(agent, env, model, state, action, seed)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError("The explorer needs a terminal.", "Use tui-study beliefs show instead.")
    if first.map is None and action is None:
        raise UserError(first.sentence, "Start from another state.")
    steps = player.episode(first.state, None if action is None else first.action)
    Explorer(first.subject, first.scene, player, steps).run()
