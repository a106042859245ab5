"""The researcher's own questions and attention checks."""

from string import Template
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from sessions.definition.section import Name, Section, Text
from sessions.protocol.asking import OPTION_KEYS, Asking, NumberEntry, Picker, TextEntry
from sessions.protocol.phase import PhaseSettings, Record
from sessions.protocol.rounds import Rounds


class ChoiceQuestion(Section):
    """A scale's options are in order, and are analysed as numbers from 1."""

    id: Name
    type: Literal["scale", "choice"]
    text: Text
    options: list[Annotated[str, Field(min_length=1, max_length=200)]] = Field(
        min_length=2, max_length=len(OPTION_KEYS)
    )
    expect: str | None = None

    @model_validator(mode="after")
    def _expected_is_an_option(self) -> Self:
        if len(set(self.options)) < len(self.options):
            raise ValueError("the options must differ from each other")
        if self.expect is not None and self.expect not in self.options:
            raise ValueError(f"expect must be one of the options: {', '.join(self.options)}")
        return self

    def asking(self, prompt: list[str]) -> Asking:
        return Picker(prompt, self.options)

    def read(self, answer: int) -> tuple[float | None, str]:
        return answer + 1, self.options[answer]


class NumberQuestion(Section):
    id: Name
    type: Literal["number"]
    text: Text
    min: float = 0
    max: float = 1_000_000
    required: bool = True
    expect: float | None = None

    @model_validator(mode="after")
    def _range_holds_something(self) -> Self:
        if not self.min <= (self.min if self.expect is None else self.expect) <= self.max:
            raise ValueError("min may not exceed max, and expect must lie between them")
        return self

    def asking(self, prompt: list[str]) -> Asking:
        return NumberEntry(prompt, self.min, self.max, self.required)

    def read(self, answer: float | None) -> tuple[float | None, str]:
        return answer, ""


class TextQuestion(Section):
    id: Name
    type: Literal["text"]
    text: Text
    required: bool = False
    expect: str | None = None

    def asking(self, prompt: list[str]) -> Asking:
        return TextEntry(prompt, self.required)

    def read(self, answer: str) -> tuple[float | None, str]:
        return None, answer


Question = ChoiceQuestion | NumberQuestion | TextQuestion


class QuestionsSettings(PhaseSettings):
    phase: Literal["questions"]
    questions: list[Annotated[Question, Field(discriminator="type")]] = Field(
        min_length=1, max_length=200
    )


class Questions(Rounds[QuestionsSettings]):
    def prepare(self) -> int:
        return len(self.settings.questions)

    def title(self) -> str:
        return self.say("questions_title", number=self.round + 1, count=self.count)[0]

    def ask(self) -> Asking:
        question = self.settings.questions[self.round]
        text = Template(question.text).safe_substitute(agent=self.agent_name)
        return question.asking([line for line in text.split("\n") if line.strip()])

    def record(self, answer: Any) -> Record:
        question = self.settings.questions[self.round]
        value, text = question.read(answer)
        passed = None
        if isinstance(question.expect, str):
            passed = text.casefold() == question.expect.casefold()
        elif question.expect is not None:
            passed = value == question.expect
        return {
            "record": "answer",
            "question": question.id,
            "type": question.type,
            "value": value,
            "text": text,
            "passed": passed,
        }
