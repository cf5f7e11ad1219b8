import solution


def run(app, *words):
    return app(list(words), exit_on_error=False, print_error=False, result_action="return_value")


def test_plain():
    assert run(solution.app, "a.c", "b.c") == (["a.c", "b.c"], False)


def test_nested_files(tmp_path):
    inner, outer = tmp_path / "inner.txt", tmp_path / "outer.txt"
    inner.write_text("my file.c\n--fix\n")
    outer.write_text(f"b.c\n@{inner}\n")
    assert run(solution.app, "a.c", f"@{outer}") == (["a.c", "b.c", "my file.c"], True)


def test_after_the_delimiter():
    assert run(solution.app, "--fix", "--", "@types") == (["@types"], True)
