from orchestrator.gateway.standin.copying import best_example


def test_an_import_that_only_the_prose_shows_goes_before_the_example():
    page = "## boil\n\n`from kettle import boil` `from kettle import pour`\n\n```pycon\n>>> boil(2)\n4\n```\n"
    assert best_example("boil", [page]) == "from kettle import boil\n\nboil(2)\n"
