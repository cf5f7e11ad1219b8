import ast

import pytest

from assistants.transcript import Message, Thinking
from orchestrator.engine.final_answer import final_code
from prompts.suite import Task

ANSWER = "from toolz import frequencies\n\n\ndef count(words):\n    return frequencies(words)\n"
DRAFT = (
    "def tally(into, word):\n    into[word] = into.get(word, 0) + 1\n\n\n"
    "def count(words):\n    found = {}\n"
    "    for word in words:\n        tally(found, word)\n    return found\n"
)
SCRIPT = "import toolz\n\nwords = 'a b a'.split()\nprint(toolz.frequencies(words))\n"
CALLS = "".join(f"print(count(['a', 'b', 'a'] * {n}))\n" for n in range(9))
PROMPTS = ["Write `count(words)` with toolz.", "Count the words."]


def block(code, language="python"):
    return f"Text.\n\n```{language}\n{code}```\n\n"


def picked(*replies, prompt=PROMPTS[0]):
    task = Task(
        id="t", library="toolz", prompt=prompt, file="solution.py", api={"require": ["toolz.frequencies"]}
    )
    asked = [Message(role="user", text=block("x = 1\n")), Thinking(text=block(DRAFT))]
    return final_code([*asked, *(Message(role="assistant", text=text) for text in replies)], task)


@pytest.mark.parametrize("prompt", PROMPTS)
@pytest.mark.parametrize(
    "before",
    [
        block(DRAFT),
        block(DRAFT) + block(CALLS),
        block("def count(words:\n"),
        block("pip install toolz\n", ""),
        block("from toolz import frequencies\n"),
        block("from solution import count\n" + CALLS),
    ],
)
def test_a_later_version_replaces_what_came_before(before, prompt):
    assert picked(before + block(ANSWER), prompt=prompt) == ANSWER
    assert picked(before, block(ANSWER, ""), "Done.", prompt=prompt) == ANSWER


@pytest.mark.parametrize("prompt", PROMPTS)
@pytest.mark.parametrize(
    "after",
    [
        block(CALLS),
        block("from solution import count\n" + CALLS),
        block("import solution\n" + CALLS.replace("count", "solution.count")),
        block("from your_module import count\n" + CALLS),
        block("def test_it():\n    assert count('aa') == {'a': 2}\n" * 4),
        block(">>> count('aa')\n{'a': 2}\n" * 9),
        block("{'a': 2, 'b': 1}\n" * 9, ""),
        block("python solution.py\n" * 9, "bash"),
        block("def count(words):\n    return frequencies(words)\n"),
        block("from toolz import frequencies\n"),
    ],
)
def test_an_example_or_output_after_the_answer_is_not_scored(after, prompt):
    assert picked(block(ANSWER) + after, prompt=prompt) == ANSWER
    assert picked(block(DRAFT) + block(ANSWER), after, prompt=prompt) == ANSWER


def test_scripts_that_define_nothing_are_told_apart_by_what_they_use():
    draft = "words = 'a b a'.split()\n" + "print(words.count('a'), words.count('b'))\n" * 9
    assert picked(block(draft) + block(SCRIPT)) == SCRIPT
    assert picked(block(SCRIPT) + block("print(toolz.frequencies(words * 2))\n" * 9)) == SCRIPT
    assert picked(block(draft) + block("import toolz\nprint(toolz.__version__)\n")) == draft


def test_a_final_answer_with_a_syntax_error_does_not_bring_the_draft_back():
    broken = ANSWER.replace("(words)\n", "(words\n")
    assert picked(block(DRAFT) + block(broken)) == broken


def test_code_in_thinking_is_never_scored():
    assert picked(f"<think>{block(DRAFT)}</think>{block(ANSWER)}") == ANSWER
    assert picked(f"{block(ANSWER)}<think>{block(DRAFT)}</think>") == ANSWER
    assert picked(f"<think>\n```python\n{DRAFT}</think>\n{block(ANSWER)}") == ANSWER
    assert picked(f"<think>{block(DRAFT)}</think>I cannot.") is None
    assert picked(f"{block(DRAFT)}</think>\nI cannot.") is None
    assert picked(f"<think>{block(DRAFT)}") is None


def test_think_tags_inside_the_code_are_kept():
    code = 'SAMPLE = """\n<think>\nhm\n</think>\n"""\nprint(SAMPLE.split("</think>"))\n'
    assert picked(block(code)) == code
    assert picked(f"<think>hm</think>\n{block(code)}") == code


def test_an_unclosed_last_fence_is_read():
    assert picked(f"{block(DRAFT)}```python\n{ANSWER}") == ANSWER
    assert picked(f"```python\n{ANSWER}", "That is all.") == ANSWER


def test_a_block_that_is_cut_anywhere_is_joined_with_its_continuation():
    for at in range(1, len(DRAFT)):
        cut, line = f"Here:\n```python\n{DRAFT[:at]}", DRAFT.rfind("\n", 0, at) + 1
        assert picked(cut, f"{DRAFT[at:]}```\n{block(CALLS)}") == DRAFT
        assert picked(cut, f"{DRAFT[at:]}```") == DRAFT
        assert ast.dump(ast.parse(picked(cut, block(DRAFT[line:])))) == ast.dump(ast.parse(DRAFT))
        assert picked(cut, block(DRAFT)) == DRAFT


def test_a_block_can_be_cut_twice():
    assert picked(f"```python\n{DRAFT[:30]}", DRAFT[30:90], f"{DRAFT[90:]}```") == DRAFT


SCHEMA = 'import { z } from "zod";\n\nexport const Email = z.email();\n'


def picked_for(file, reply):
    task = Task(id="t", library="zod", prompt="Export `Email`.", file=file)
    return final_code([Message(role="assistant", text=reply)], task)


@pytest.mark.parametrize(
    "other",
    [
        block("npm i zod\n", ""),
        block("npm i zod\n" * 20, "bash"),
        block('{"dependencies": {"zod": "4"}}\n' * 9, "json"),
        block("{ success: true }\n" * 9, ""),
        block('import { Email } from "./solution";\n' + 'console.log(Email.parse("a@b.org"));\n' * 9, "ts"),
    ],
)
def test_a_typescript_answer_is_told_from_commands_output_and_examples(other):
    assert picked_for("solution.ts", block(SCHEMA, "ts") + other) == SCHEMA
    assert picked_for("solution.ts", other + block(SCHEMA, "typescript")) == SCHEMA


def test_a_later_typescript_version_replaces_the_draft_and_an_example_does_not():
    draft, example = SCHEMA.replace("z.email()", "z.string().email()"), 'Email.parse("a");\n' * 9
    assert picked_for("solution.ts", block(draft, "ts") + block(SCHEMA, "") + block(example, "ts")) == SCHEMA


def test_other_files_get_the_block_of_their_language():
    component = "<script>\n  let n = $state(0);\n</script>\n<b>{n}</b>\n"
    usage = '<script>\n  import Counter from "./Counter.svelte";\n</script>\n' + "<Counter />\n" * 9
    assert picked_for("Counter.svelte", block(component, "svelte") + block(usage, "svelte")) == component
    assert picked_for("app.yaml", block("a: 1\n", "yaml") + block("cat app.yaml | less\n", "")) == "a: 1\n"
