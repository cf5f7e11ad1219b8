import json

from contexts.redaction import redact, redact_variables

QUOTED = 'pass"word\\1'


def test_a_secret_is_replaced_as_it_is_and_as_json_spells_it():
    text = f"{QUOTED} {json.dumps(QUOTED)}"
    assert redact(text, [QUOTED]) == '[redacted] "[redacted]"'
    assert redact(text.encode(), [QUOTED]) == b'[redacted] "[redacted]"'
    assert redact_variables(text, {"KEY": QUOTED}) == '${KEY} "${KEY}"'


def test_a_secret_that_holds_another_is_replaced_whole():
    assert redact("12345678-9", ["12345678", "12345678-9"]) == "[redacted]"
    assert redact_variables("123456-7", {"SHORT": "123456", "LONG": "123456-7"}) == "${LONG}"


def test_a_short_key_stays_unless_it_is_declared_as_a_secret():
    assert redact("import ollama", ["ollama"]) == "import ollama"
    assert redact_variables("hunter2 on", {"KEY": "hunter2", "DEBUG": "on"}) == "${KEY} on"
