from collections import defaultdict
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from orchestrator.engine.recorder import Recorder

SECRET = "sk-secret-sk-1234s"


class Files:
    def __init__(self):
        self.content = defaultdict(bytes)

    def append(self, name, content):
        self.content[name] += content


@given(st.sets(st.integers(1, 60)))
def test_a_secret_is_redacted_however_the_writes_split_it(cuts):
    text, files = f"sk-{SECRET}{SECRET} and {SECRET}\nends in sk".encode(), Files()
    recorder = Recorder(files, [SECRET], print)
    edges = [0, *sorted(cuts), len(text)]
    for piece in [*(text[a:b] for a, b in pairwise(edges)), b""]:
        recorder.append("stderr.txt", piece)
        recorder.append("stdout.txt", piece)
    expected = b"sk-[redacted][redacted] and [redacted]\nends in sk"
    assert files.content == {"stderr.txt": expected, "stdout.txt": expected}


def test_whole_lines_are_written_at_once_and_most_of_a_secret_never():
    files = Files()
    recorder = Recorder(files, [SECRET], print)
    recorder.append("stderr.txt", b"line\n" + SECRET[:-1].encode())
    assert files.content["stderr.txt"] == b"line\n"
    recorder.append("stderr.txt", b"")
    assert files.content["stderr.txt"] == b"line\n[redacted]"
