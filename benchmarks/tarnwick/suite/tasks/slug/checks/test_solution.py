def test_slug(solution):
    assert solution.slug("My First Post") == "my-first-post"
    assert solution.slug("Tea") == "tea"
