def test_unique_slugs(solution):
    assert solution.unique_slugs(["New Post", "About", "new post"]) == ["new-post", "about"]
