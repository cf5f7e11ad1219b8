import csv

from hypothesis import given
from hypothesis import strategies as st

from contexts.corpus.fetching.llms_txt import Link, parse_links


def test_untidy_entries_are_read():
    text = "\ufeff# L\r\n## S\r\n- **[A](a.md)**: One\r\nB: https://h.dev/b.\r\n```\r\nhttps://h.dev/c\r\n```"
    assert parse_links(text, "https://h.dev/v/llms.txt") == [
        Link("A", "https://h.dev/v/a.md", "One", "S", 3),
        Link("B", "https://h.dev/b", "", "S", 4),
    ]


@given(st.lists(st.sampled_from([*"[]()<>`#-: \n.a", "http://", "```", "](", "https://h/x"])).map("".join))
def test_any_text_gives_distinct_links(text):
    urls = [link.url for link in parse_links(text, "https://h/llms.txt")]
    assert len(urls) == len(set(urls))


def test_real_files_give_their_labelled_counts(test_data):
    folder = test_data / "llms-txt-wild"
    for row in csv.DictReader((folder / "counts.tsv").read_text().splitlines(), delimiter="\t"):
        assert len(parse_links((folder / row["file"]).read_text())) == int(row["links"]), row["file"]
