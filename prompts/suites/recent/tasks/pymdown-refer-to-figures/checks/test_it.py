import re

import markdown
import solution


def block(kind, name):
    return f"Inhalt\n/// {kind}-caption\n    attrs: {{id: {name}}}\nText\n///\n\n"


def test_links_and_captions():
    text = "[](#valve), [](#sizes), [](#pipe), [hier](#valve)\n\n"
    text += block("figure", "pipe") + block("table", "sizes") + block("figure", "valve")
    html = markdown.markdown(text, extensions=[solution.make_extension()])
    assert re.findall(r"<a [^>]*>(.*?)</a>", html) == ["Abb. 2", "Tab. 1", "Abb. 1", "hier"]
    assert re.findall(r"(?:Abbildung|Tabelle) \d:", html) == ["Abbildung 1:", "Tabelle 1:", "Abbildung 2:"]


def test_no_subclass():
    assert type(solution.make_extension()).__module__.startswith("pymdownx.")
