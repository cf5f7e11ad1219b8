from orchestrator.ecosystems.registry import for_file


def test_typescript_calls_are_found_in_templates_and_after_a_pattern_but_not_in_text():
    code = 'const é = /https?:\\/\\//.source + `f(1) ${pad(a, "b")}`; // g(2)\n'

    found = {one.kind: one.apply() for one in for_file("a.ts").mutations(code)}

    assert found == {
        "dropped the argument": code.replace(', "b"', ""),
        "moved the argument": code.replace('a, "b"', '"b", a'),
        "skipped the call": code.replace('pad(a, "b")', "(a)"),
    }
