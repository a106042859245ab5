"""`tui-study beliefs`"""

from cyclopts import App

from tui_study.commands.beliefs import explore, show, train

beliefs = App(
    name="beliefs",
    help="Learn and show what a value-based agent expects to happen.",
    help_epilogue="""For example:

    tui-study beliefs train --env Taxi-v4 --out taxi
    tui-study beliefs explore taxi""",
)
for command in (train.train, show.show, explore.explore):
    beliefs.command(command, help_epilogue="")
