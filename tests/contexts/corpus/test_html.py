import pytest

from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.markup.html import read_html

CODE = "if a_b &lt; 2:\n    f(*x)"


@pytest.mark.parametrize(
    "block",
    [
        f'<div class="highlight-python"><pre><span class="linenos">1</span>{CODE}</pre></div>',
        f'<ul><li><pre><code class="language-python">{CODE}</code></pre></li></ul>',
        '<div class="language-python"><table><tr><td class="linenos"><pre>1\n2</pre></td>'
        f"<td><pre>{CODE}</pre></td></tr></table></div>",
        '<pre class="language-python"><span class="token-line">if a_b &lt; 2:<br></span>'
        '<span class="token-line">    f(*x)<br></span></pre>',
    ],
)
def test_code_survives_and_navigation_does_not(block):
    page = read_html(f'<body><nav>Menu</nav><h1>Use<a class="headerlink">¶</a></h1>{block}</body>')
    assert [(e.language, e.code) for e in code_blocks(page.text)] == [("python", "if a_b < 2:\n    f(*x)\n")]
    assert page.title == "Use"
    assert "Menu" not in page.text
