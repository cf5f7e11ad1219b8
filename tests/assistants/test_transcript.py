from hypothesis import given
from hypothesis import strategies as st

from assistants.assistant import Ending
from assistants.transcript import EVENT, Message, ToolCall, Unknown

TEXT = st.text(st.characters() | st.characters(categories=["Cs"]))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(TEXT, JSON)
def test_any_event_can_be_stored_and_read_again(text, value):
    for event in (Unknown(raw=value), ToolCall(id=text, name=text, arguments={text: value})):
        assert EVENT.validate_json(event.model_dump_json()).type == event.type


def test_only_a_lone_surrogate_is_replaced():
    assert (
        Message(role="assistant", text="é😀\ud83d").text
        == Ending("crashed", "é😀\udcff").detail
        == "é😀\ufffd"
    )


def test_endless_nesting_is_cut_and_marked():
    value = []
    for _ in range(900):
        value = [value]
    assert "too deeply" in EVENT.validate_json(Unknown(raw=value).model_dump_json()).model_dump_json()
