"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

Positive = Annotated[int, Parameter(validator=validators.Number(gte=1))]
Seed = Annotated[
    int, Parameter(help="The same seed gives the same result.", validator=validators.Number(gte=0))
]
Json = Annotated[bool, Parameter(help="Print one JSON document and nothing else.")]
Env = Annotated[str, Parameter(help="A Minigrid environment id.")]
Agent = Annotated[str, Parameter(help="A bundled agent's name, a path, or file.py:name.")]
StudyDir = Annotated[Path, Parameter(help="The study folder.")]
IncludeScripted = Annotated[bool, Parameter(help="Count scripted participants too.")]
Ascii = Annotated[bool, Parameter(help="Draw with ASCII characters only.")]
Plain = Annotated[bool, Parameter(help="Lines of text only, for screen readers.")]
