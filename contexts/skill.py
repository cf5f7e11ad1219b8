"""The `skill` context: the docs packaged as an Agent Skill."""

from contexts.attachment import Attachment, Skill
from contexts.context import Context, Services
from contexts.corpus.pages import Corpus
from contexts.library import Library
from contexts.naming import slug
from contexts.page_index import short_index
from contexts.settings import Folder
from contexts.skill_files import read_skill, write_skill

_REFERENCES = "references/"


class DocsSkill(Context):
    """The docs as an Agent Skill: an index in SKILL.md, and the pages beside it."""

    path: Folder | None = None
    """The folder of your own skill, in place of one that is made from the corpus."""

    def prepare(self, library: Library, services: Services) -> Attachment:
        if self.path:
            skill, notes = read_skill(self.path)
            for note in notes:
                services.warn(note)
            return Attachment(instruction=use_skill(skill), skills=(skill,), notes=tuple(notes))
        corpus = services.corpus(library)
        skill = _docs_skill(library.name, corpus)
        pages = tuple(page.path for page in corpus.pages)
        return Attachment(instruction=use_skill(skill), skills=(skill,), corpus=corpus.digest, pages=pages)


def use_skill(skill: Skill) -> str:
    return f"Load the skill `{skill.name}` before you write code, and do as it says."


def _docs_skill(library: str, corpus: Corpus) -> Skill:
    about = (
        f"The pages below are files in this skill's folder `{_REFERENCES}`. Read those that fit the task, "
        "or search the folder for a name. Where a page differs from what you remember, the page is right."
    )
    index, indexes = short_index(f"Documentation of {library}", about, corpus, _REFERENCES, describe=True)
    return write_skill(
        f"{slug(library)}-docs",
        f"The documentation of {library}, with examples. Use it whenever you write or fix code that uses "
        f"{library}.",
        index,
        {_REFERENCES + page.path: page.text for page in corpus.pages} | indexes,
    )
