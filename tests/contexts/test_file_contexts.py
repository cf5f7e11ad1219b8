from dataclasses import replace
from urllib.parse import unquote

import pytest

from contexts.corpus.llms_txt import parse_links
from contexts.errors import ContextError
from contexts.skill_files import read_skill
from tests.fakes.docs_session import attach
from tests.fakes.services import LIBRARY


def linked(index, files):
    return [files[unquote(link.url)] for link in parse_links(index)]


def test_agents_md_links_to_every_page_on_disk(services):
    attachment = attach("agents-md", services)
    assert linked(attachment.memory, attachment.files) == [page.text for page in services.docs.pages]


def test_the_skill_links_to_every_page_and_is_a_valid_skill(services):
    (skill,) = attach("skill", services, library=replace(LIBRARY, name="My: Kettle_2")).skills
    assert linked(skill.files["SKILL.md"], skill.files) == [page.text for page in services.docs.pages]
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
    assert "logo.png" in attachment.notes[0]
    assert attachment.pages == ()


@pytest.mark.parametrize(
    "text", [None, "Just text", "---\nname: ../up\ndescription: x\n---\n", "---\na: b: c\n---"]
)
def test_what_is_not_a_skill_is_refused(services, text):
    if text:
        (services.cache / "SKILL.md").write_text(text)
    with pytest.raises(ContextError, match=r"SKILL\.md"):
        attach("skill", services, path=".")


def test_sitepkg_names_the_source_with_no_path_of_this_machine(services):
    (services.cache / "kettle.py").touch()
    attachment = attach("sitepkg", services, library=replace(LIBRARY, site_packages=services.cache))
    assert "`${SITE_PACKAGES}/kettle.py`" in attachment.instruction
    assert attachment.readable == ("${SITE_PACKAGES}",)


@pytest.mark.parametrize("kind", ["agents-md", "skill", "sitepkg"])
def test_files_that_no_tool_could_open_are_refused(services, kind):
    with pytest.raises(ContextError, match="Add read"):
        attach(kind, services, tools="none")
