from contexts.corpus.examples.blocks import python_examples


def test_prompts_output_and_magics_are_blanked_in_place():
    page = (
        "!!! tip\n    ```pycon\n    >>> f()\n    3\n    ```\n```py\n%pip install x\ng()\n```\n```sh\nls\n```"
    )
    assert [(e.line, e.code) for e in python_examples(page)] == [(3, "f()\n\n"), (7, "\ng()\n")]
