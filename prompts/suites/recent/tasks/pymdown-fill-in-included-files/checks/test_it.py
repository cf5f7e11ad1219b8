import re

import pytest
import solution

FILES = {
    "outer.md": 'Get PRODUCT\n\n--8<-- "PRODUCT-a.md"\n\n--8<--\nPRODUCT-b.md\n--8<--\n',
    "PRODUCT-a.md": "Start PRODUCT\n",
    "PRODUCT-b.md": "Stop PRODUCT\n",
    "parts.md": "One PRODUCT\n--8<-- [start:two]\nTwo PRODUCT\n--8<-- [end:two]\n",
}


@pytest.mark.parametrize(
    "target, paragraphs",
    [
        ("outer.md", ["Get Kiln", "Start Kiln", "Stop Kiln"]),
        ("parts.md:two", ["Two Kiln"]),
        ("parts.md:1:1", ["One Kiln"]),
    ],
)
def test_included_text(tmp_path, target, paragraphs):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    html = solution.render(f'Own PRODUCT\n\n--8<-- "{target}"\n', str(tmp_path), "Kiln")
    assert re.findall("<p>(.*?)</p>", html) == ["Own PRODUCT", *paragraphs]
