from dataclasses import replace
from urllib.parse import unquote

import pytest

from contexts.corpus.fetching.llms_txt import parse_links
from contexts.errors import ContextError
from contexts.skill_files import read_skill
from tests.fakes.docs_session import attach
from tests.fakes.services import LIBRARY


def linked(index, files):
    return [files[unquote(link.url)] for link in parse_links(index)]


def test_agents_md_links_to_every_page_on_disk(services):
    attachment = attach("agents-md", services)
    assert sorted(linked(attachment.memory, attachment.files)) == sorted(
        page.text for page in services.docs.pages
    )


def test_the_skill_links_to_every_page_and_is_a_valid_skill(services):
    (skill,) = attach("skill", services, library=replace(LIBRARY, name="My: Kettle_2")).skills
    assert sorted(linked(skill.files["SKILL.md"], skill.files)) == sorted(
        page.text for page in services.docs.pages
    )
    (services.cache / "SKILL.md").write_text(skill.files["SKILL.md"])
    read, _ = read_skill(services.cache)
    assert (read.name, read.description) == ("my-kettle-2-docs", skill.description)


def test_a_users_skill_is_read_as_people_save_it(services):
    (services.cache / "SKILL.md").write_bytes(
        b"\xef\xbb\xbf---\r\nname: mine\r\ndescription: Tea.\r\n---\r\nBrew."
    )
    (services.cache / ".env").write_text("KEY=1")
    (services.cache / "logo.png").write_bytes(b"\x89\xff")
    attachment = attach("skill", services, path=".")
    assert attachment.skills[0].files == {"SKILL.md": "---\nname: mine\ndescription: Tea.\n---\nBrew."}
    assert attachment.skills[0].contents()["logo.png"] == b"\x89\xff"
    assert attachment.pages == ()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_a_skill_has_its_scripts_and_linked_folders_and_nothing_that_holds_an_answer(tmp_path):
    kept = ["SKILL.md", "references/evals/how.md", "scripts/go.sh"]
    answers = ["evals/evals.json", "evals.json", "suite/suite.yaml", "suite/tasks/a/reference/a.py"]
    write(tmp_path / "tea", dict.fromkeys([*kept, *answers, "runs/r/inputs/plan.jsonl"], "Text."))
    write(tmp_path, {"shared/more.md": "More."})
    (tmp_path / "tea/shared").symlink_to(tmp_path / "shared")
    (tmp_path / "tea/scripts/up").symlink_to(tmp_path / "tea")
    (tmp_path / "tea/scripts/go.sh").chmod(0o755)
    skill, _ = read_skill(tmp_path / "tea")
    assert (sorted(skill.files), skill.executable) == ([*kept, "shared/more.md"], ("scripts/go.sh",))


@pytest.mark.parametrize(
    ("text", "name", "description"),
    [
        ('---\nname: tea\ndescription: Use when: it is "hot"\n---\nBrew.', "tea", 'Use when: it is "hot"'),
        ("# Title here\n\nBrew.", "my-tea", "Title here"),
        ("---\nname: tea\n---\n\nBrew.\nPour.", "tea", "Brew."),
        ("---\nname: ../Up!\ndescription: Tea.\n---\n", "my-tea", "Tea."),
        ("---\nname: tea\ndescription: a\n  b: c\n\t- x\n---\nBrew.", "my-tea", "Brew."),
    ],
)
def test_a_skill_that_claude_code_accepts_is_described_as_it_does(tmp_path, text, name, description):
    write(tmp_path, {"My_Tea/SKILL.md": text})
    skill, _ = read_skill(tmp_path / "My_Tea")
    assert (skill.name, skill.description, skill.files["SKILL.md"]) == (name, description, text)


def test_a_skill_that_only_a_person_may_call_can_be_loaded(tmp_path):
    front = "---\npaths:\n  - a.ts\ndescription: Tea.\ndisable-model-invocation: true\n---\nBrew."
    write(tmp_path, {"SKILL.md": front})
    skill, notes = read_skill(tmp_path)
    assert (skill.files["SKILL.md"], len(notes)) == ("---\ndescription: Tea.\n---\nBrew.", 2)


@pytest.mark.parametrize("content", [None, b"", "Brew.".encode("utf-16")])
def test_what_is_not_a_skill_is_refused(services, content):
    if content is not None:
        (services.cache / "SKILL.md").write_bytes(content)
    with pytest.raises(ContextError, match=r"SKILL\.md"):
        attach("skill", services, path=".")


def test_an_instruction_file_brings_what_claude_code_loads_with_it(services):
    text = (
        "See @a.md, `@span.md`, me@mail.md, **@b\\ c.md** and @../outside.md.\n\n<!-- @comment.md -->\n\n"
        "```\n@fence.md\n```\n\n- @hops/1.md#top\n- @a.md @CLAUDE.md @types/node\n"
    )
    others = ["a", "span", "mail", "b c", "../outside", "comment", "fence", ".claude/rules/all"]
    write(services.cache / "p", {"CLAUDE.md": text} | {f"{name}.md": f"Text of {name}." for name in others})
    write(services.cache / "p", {f"hops/{hop}.md": f"@{hop + 1}.md" for hop in range(1, 7)})
    write(services.cache / "p", {".claude/rules/some.md": "---\npaths: [a.ts]\n---\nRule."})
    attachment = attach("agents-md", services, path="p/CLAUDE.md")
    hops = [f"hops/{hop}.md" for hop in range(1, 5)]
    names = ["CLAUDE.md", "a.md", "b c.md", *hops, ".claude/rules/all.md"]
    assert [file.name for file in attachment.own_files] == names
    assert attachment.memory.startswith(f"{text}\n\nContents of a.md:\n\nText of a.\n\n")
    assert ["outside.md" in attachment.notes[0], "some.md" in attachment.notes[1]] == [True, True]


def test_sitepkg_names_the_source_with_no_path_of_this_machine(services):
    (services.cache / "kettle.py").touch()
    attachment = attach("sitepkg", services, library=replace(LIBRARY, site_packages=services.cache))
    assert "`${SITE_PACKAGES}/kettle.py`" in attachment.instruction
    assert attachment.readable == ("${SITE_PACKAGES}",)


@pytest.mark.parametrize("kind", ["agents-md", "skill", "sitepkg"])
def test_files_that_no_tool_could_open_are_refused(services, kind):
    with pytest.raises(ContextError, match="Add read"):
        attach(kind, services, tools="none")
