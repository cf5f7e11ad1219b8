import json
import subprocess

import pytest

from orchestrator.gateway.standin.agent import NO_EXAMPLE, AgentStandIn
from orchestrator.gateway.standin.parsed_prompt import read_briefing
from orchestrator.gateway.wire.conversation import (
    Conversation,
    Rejected,
    Text,
    ToolOffer,
    ToolOutput,
    ToolUse,
    Turn,
)

TASK = "Write a script that boils water with the kettle library.\n\nSave it as `boil.py`."
SETUP, BOIL = "from kettle import Kettle\npot = Kettle()", "pot.boil(note='it\\'s $HOME `x`')"
WANTED = f"{SETUP}\n\n{BOIL}\n"
PAGE = f"""# Heating

```python
{SETUP}
```
## Descaling
```python
vinegar = 2
```
## Boiling water
```python
{BOIL}
```
"""
OTHER = "# Colours\n\n```python\npot = 'red'\n```\n"


def offer(name, *required, **optional):
    fields = {key: {"type": "string"} for key in required} | {
        key: {"type": kind} for key, kind in optional.items()
    }
    return ToolOffer(name, "", {"type": "object", "properties": fields, "required": list(required)})


class Assistant:
    """Runs the stand-in's calls against plain functions, and keeps what it wrote."""

    def __init__(self, tools=(), instruction="", system="", api="anthropic", writes=True):
        self.files, self.calls, self.system, self.api = {}, [], system, api
        self.tools = [*tools, *[(offer("write_file", "path", "content"), self.write)] * writes]
        prompt = f"{instruction}\n\n# Task\n\n{TASK}" if instruction else TASK
        self.turns = [Turn("user", (Text(prompt),))]

    def write(self, path, content):
        self.files[path] = content
        return "Written"

    def step(self, **options):
        offers = tuple(tool for tool, _ in self.tools)
        [part] = AgentStandIn()(
            Conversation(self.api, "m", self.system, tuple(self.turns), offers, **options)
        ).parts
        self.turns.append(Turn("assistant", (part,)))
        if isinstance(part, ToolUse):
            self.calls.append((part.name, *part.arguments.values()))
            function = next(function for tool, function in self.tools if tool.name == part.name)
            try:
                output = ToolOutput(part.id, function(**part.arguments))
            except (KeyError, OSError) as error:
                output = ToolOutput(part.id, str(error), is_error=True)
            self.turns.append(Turn("user", (output,)))
        return part

    def run(self):
        for _ in range(30):
            if isinstance(part := self.step(), Text):
                self.said = part.text
                return self
        raise AssertionError("the stand-in does not end")


def shell(folder):
    def run(command):
        return subprocess.run(["sh", "-c", command], cwd=folder, capture_output=True, text=True).stdout

    return offer("shell", "command"), run


def reader(folder):
    def read(file_path, offset, limit):
        lines = list(enumerate((folder / file_path).read_text().split("\n"), 1))
        return "\n".join(f"{number}\t{line}" for number, line in lines[offset - 1 :][:limit])

    return offer("Read", "file_path", offset="integer", limit="integer"), read


def site(pages):
    def fetch(url, part=1):
        return pages[url if part == 1 else (url, part)]

    return [
        (offer("mcp__d__fetch_docs", "url", part="integer"), fetch),
        (offer("mcp__d__list_doc_sources"), lambda: "kettle\nURL: llms.txt"),
    ]


def test_with_no_docs_it_still_writes_the_file_and_says_what_it_is():
    done = Assistant(system="<example>\n```python\nboil_water()\n```\n</example>").run()
    assert done.files == {"boil.py": NO_EXAMPLE}
    assert "I am the stand-in" in done.said


def test_stuffed_docs_give_the_best_example_with_only_the_blocks_that_it_needs():
    assert Assistant(system=OTHER + PAGE + OTHER).run().files == {"boil.py": WANTED}


def test_a_name_is_not_taken_from_another_page():
    page = f"# Boiling water\n```python\n{BOIL}\n```\n"
    assert Assistant(system=OTHER + page).run().files == {"boil.py": f"{BOIL}\n"}


def test_with_no_way_to_write_the_code_is_in_the_reply():
    assert Assistant(system=PAGE, writes=False).run().said.endswith(f"```python\n{WANTED}```")


def test_a_shell_writes_the_example_byte_for_byte(tmp_path):
    Assistant([shell(tmp_path)], system=PAGE, writes=False).run()
    assert (tmp_path / "boil.py").read_text() == WANTED


def test_a_patch_tool_gets_a_patch():
    done = Assistant([(offer("apply_patch", "input"), lambda input: "Done")], writes=False).run()
    assert done.calls == [
        ("apply_patch", f"*** Begin Patch\n*** Add File: boil.py\n+{NO_EXAMPLE}*** End Patch\n")
    ]


def test_a_refused_write_is_not_reported_as_done():
    done = Assistant([(offer("Write", "file_path", "content"), lambda **_: {}["denied"])], writes=False).run()
    assert "Here is `boil.py`" in done.said


@pytest.mark.parametrize(("description", "found"), [("How to boil water", True), ("A page", False)])
def test_a_better_description_in_the_index_gives_a_better_page(description, found):
    pages = {f"{number}.md": OTHER for number in range(5)}
    index = "".join(f"- [Page]({path}): A page\n" for path in pages) + f"- [Page](9.md): {description}\n"
    done = Assistant(site(pages | {"9.md": PAGE, "llms.txt": index})).run()
    assert (done.files["boil.py"] == WANTED) is found


def test_it_reads_the_further_parts_of_a_long_page():
    first, second = PAGE.split("## Descaling")
    pages = {"llms.txt": "- [Boil](a.md)", "a.md": f"{first}\n[Call again with part=2.]", ("a.md", 2): second}
    assert Assistant(site(pages)).run().files == {"boil.py": WANTED}


def test_it_resolves_a_library_before_it_asks_about_it():
    tools = [
        (
            offer("c7_query-docs", "libraryId", "query"),
            lambda libraryId, query: {"/org/kettle": PAGE}[libraryId],
        ),
        (
            offer("c7_resolve-library-id", "query", "libraryName"),
            lambda query, libraryName: f"- Title: K\n- Compatible library ID: /org/{libraryName}",
        ),
    ]
    assert Assistant(tools).run().files == {"boil.py": WANTED}


@pytest.mark.parametrize(
    "envelope", ["{}", "Wall time: 0.1 seconds\nOutput:\n{}", "<untrusted_context>\n{}\n</untrusted_context>"]
)
def test_it_falls_back_on_single_words_and_finds_examples_inside_json(envelope):
    def search(query):
        return envelope.format(json.dumps({"results": [{"id": "kettle:boil"}] if query == "boil" else []}))

    def symbols(ids):
        return json.dumps(
            {"symbols": [{"examples": [{"code": {"kettle:boil": SETUP}[name]}]} for name in ids]}
        )

    schema = {"properties": {"ids": {"type": "array"}}, "required": ["ids"]}
    tools = [(ToolOffer("mcp_x_get_symbol", "", schema), symbols), (offer("mcp_x_search", "query"), search)]
    assert Assistant(tools).run().files == {"boil.py": f"{SETUP}\n"}


def test_it_leaves_alone_tools_that_change_things_or_belong_to_the_assistant():
    names = ("mcp__d__delete_docs", "list_mcp_resources", "WebSearch", "tool_search")
    done = Assistant([(offer(name, "query"), None) for name in names]).run()
    assert [call[0] for call in done.calls] == ["write_file"]


def test_a_server_that_only_fails_does_not_keep_it_from_ending():
    done = Assistant([(offer("mcp__d__search", "query"), lambda query: {}[query])]).run()
    assert done.files == {"boil.py": NO_EXAMPLE}


def test_it_follows_an_index_in_the_instruction_file(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/my page.md").write_text(PAGE)
    done = Assistant(
        [reader(tmp_path)], system="- [Boiling](docs/my%20page.md)\n- [Gone](docs/gone.md)"
    ).run()
    assert done.files == {"boil.py": WANTED}


def test_it_opens_the_named_skill_and_no_other(tmp_path):
    (tmp_path / "guide").mkdir()
    (tmp_path / "guide/SKILL.md").write_text("- [Boiling](boil.md)\n- [Summary of the conversation](x.md)")
    (tmp_path / "guide/boil.md").write_text(PAGE)
    listing = (
        f"- `r0` = `{tmp_path}`\n- docs: Boil (file: r0/docs/SKILL.md)\n- guide: G (file: r0/guide/SKILL.md)"
    )
    done = Assistant([reader(tmp_path)], "Load the skill `guide`.", listing).run()
    assert done.calls[0][1] == f"{tmp_path}/guide/SKILL.md"
    assert done.files == {"boil.py": WANTED}


def test_it_searches_a_long_docs_file(tmp_path):
    (tmp_path / "all.txt").write_text(OTHER * 2000 + PAGE + OTHER * 2000)
    done = Assistant([shell(tmp_path), reader(tmp_path)], "The docs are in `all.txt`.").run()
    assert done.files == {"boil.py": WANTED}


@pytest.mark.parametrize("function", ["boil", "unrelated"])
def test_it_finds_an_example_in_a_docstring(tmp_path, function):
    source = (
        f'def {function}():\n    """Heat.\n\n    >>> import kettle\n    >>> kettle.go()\n    100\n    """\n'
    )
    (tmp_path / "core.py").write_text(source)
    done = Assistant([shell(tmp_path), reader(tmp_path)], f"The source is in `{tmp_path}`.").run()
    assert done.files == {"boil.py": "import kettle\nkettle.go()\n"}


@pytest.mark.parametrize("steps_before", [1, 2])
def test_after_a_compaction_the_file_is_written_exactly_once(steps_before):
    assistant = Assistant([(offer("mcp__d__search", "query"), lambda query: PAGE)])
    for _ in range(steps_before):
        assistant.step()
    assistant.turns.append(Turn("user", (Text("Create a detailed summary of the conversation so far."),)))
    assistant.turns = [Turn("user", (Text(f"This session is continued. {assistant.step().text} Go on."),))]
    assert assistant.run().calls[1:] == [("write_file", "boil.py", WANTED)]


def test_side_calls_get_plain_answers():
    assert Assistant(system="You are a title generator.", writes=False).run().said == "Stand-in trial"
    routed = Assistant().step(output_schema={"type": "OBJECT", "properties": {"model": {"enum": ["flash"]}}})
    assert json.loads(routed.text) == {"model": "flash"}


@pytest.mark.parametrize(
    ("api", "words"),
    [
        ("anthropic", "prompt is too long"),
        ("openai", "maximum context length"),
        ("gemini", "input token count"),
    ],
)
def test_the_window_is_enforced_in_the_providers_words(api, words):
    assert Assistant(system="x" * 790_000, api=api).run().files
    with pytest.raises(Rejected, match=words):
        Assistant(system="x" * 800_001, api=api).run()


@pytest.mark.parametrize(
    ("prompt", "file"),
    [
        ("Read `data.py` first. Save it as `my café.py`.", "my café.py"),
        ("Use `old.py`.\n\n# Task\n\nWrite src/app.py, which boils.", "src/app.py"),
        ("Boil some water.", "solution.py"),
    ],
)
def test_the_file_is_found_among_reminders_and_other_names(prompt, file):
    reminder = Text("<system-reminder>\nSave notes as `notes.py`.\n</system-reminder>")
    turn = Turn("user", (reminder, Text(prompt), reminder))
    assert read_briefing(Conversation("anthropic", "m", "", (turn,))).file == file
