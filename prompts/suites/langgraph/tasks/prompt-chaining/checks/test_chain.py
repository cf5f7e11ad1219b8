# A chain may gate its second call on the first joke's form, as LangGraph's tutorial does.
JOKES = ("Why was cat {} late? It paused!", "Cat {} was late because it paused")


def test_a_second_call_improves_the_joke_that_the_first_wrote(invoke, model, task_input):
    for joke in JOKES:
        model.requests.clear()
        model.responder = lambda request, joke=joke: request.saying(joke.format(f"Z{len(model.requests)}Z"))
        output = str(invoke(task_input))
        asked = [request.text for request in model.requests]
        improving = [number for number, text in enumerate(asked, 1) if "Z1Z" in text]
        if any(f"Z{number}Z" in output for number in range(min(improving, default=99), len(asked) + 1)):
            assert task_input["topic"] in asked[0].lower(), "the first call is not told the topic"
            return
    assert len(asked) >= 2, "fewer than two model calls were made"
    assert improving, "no later call is shown the first call's joke"
    raise AssertionError("the improved joke is not in the graph's output")
