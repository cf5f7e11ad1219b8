import datetime
import enum
import uuid
from typing import Annotated, Literal

import anthropic
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field, TypeAdapter

from orchestrator.gateway.standin.filling import Filler


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


class Tree(BaseModel):
    children: list["Tree"]
    parent: "Tree | None"


class Cat(BaseModel):
    kind: Literal["cat"]


class Dog(BaseModel):
    kind: Literal["dog"]


class Everything(BaseModel):
    colour: Colour
    tree: Tree
    pet: Annotated[Cat | Dog, Field(discriminator="kind")]
    pair: tuple[int, str]
    tags: set[str] = Field(min_length=3)
    share: float = Field(gt=0, lt=1)
    day: datetime.date
    key: uuid.UUID
    code: str = Field(pattern=r"^[A-Z]{3}-\d{2}$")
    grade: str = Field(pattern="^(good|poor)$")
    short: str = Field(min_length=2, max_length=3)
    counts: dict[str, int]


def fill(schema, request="", **options):
    return Filler(schema, request, "some text", **options).fill()


def test_a_model_with_every_kind_of_field_validates():
    made = Everything.model_validate(fill(Everything.model_json_schema(), "Make it blue."))
    assert made.colour is Colour.BLUE


@given(
    low=st.integers(-50, 50),
    width=st.integers(2, 50),
    kind=st.sampled_from([int, float]),
    content=st.booleans(),
)
@pytest.mark.parametrize("bounds", [("ge", "le"), ("gt", "lt"), ("gt",), ("ge",), (None, "lt")])
def test_a_number_keeps_to_its_bounds(bounds, low, width, kind, content):
    limits = {name: value for name, value in zip(bounds, (low, low + width), strict=False) if name}
    adapter = TypeAdapter(Annotated[kind, Field(**limits)])
    value = fill(adapter.json_schema(), "Take 1000.", satisfied=content)
    assert adapter.validate_python(value) == value


def test_bounds_hold_after_anthropics_sdk_has_moved_them_into_the_description():
    class Grade(BaseModel):
        score: int = Field(ge=50, le=60)
        reasons: list[str] = Field(min_length=3)

    assert Grade.model_validate(fill(anthropic.transform_schema(Grade))).score == 55


def test_the_choice_that_a_user_names_beats_the_list_of_all_choices():
    request = "Route to story, joke or poem. The request: write poems about the sea."
    assert fill({"enum": ["story", "joke", "poem"]}, request) == "poem"
    assert fill({"type": "string", "description": "One of: story, joke or poem"}, request) == "poem"


def test_a_field_with_a_default_of_none_still_gets_a_value():
    schema = {"properties": {"step": {"anyOf": [{"type": "null"}, {"enum": ["a"]}], "default": None}}}
    assert fill(schema) == {"step": "a"}


def test_a_mapping_that_may_not_be_empty_gets_entries():
    schema = {"type": "object", "additionalProperties": {"type": "integer"}, "minProperties": 2}
    assert Filler(schema, "3 and 4", "text").fill() == {"key1": 3, "key2": 4}
