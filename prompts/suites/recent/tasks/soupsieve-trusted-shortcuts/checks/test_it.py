import pytest
import solution
import soupsieve
from bs4 import BeautifulSoup

SOUP = BeautifulSoup(
    '<li id="a"><a>x</a></li><li id="b">y</li><li id="c" class="on"><a>z</a></li>', "html.parser"
)
SHORTCUTS = {":--linked": "li:has(> a)", ":--active": ".on"}


def test_shortcuts_work():
    find = solution.make_finder(SHORTCUTS)
    assert [tag["id"] for tag in find(SOUP, ":--linked")] == ["a", "c"]
    assert [tag["id"] for tag in find(SOUP, ":--linked:not(:--active), #b")] == ["a", "b"]


@pytest.mark.parametrize("selector", ["li:has(> a)", ":--linked:not(:HAS(b))"])
def test_users_may_not(selector):
    find = solution.make_finder(SHORTCUTS)
    with pytest.raises(soupsieve.SelectorSyntaxError):
        find(SOUP, selector)


def test_malformed_shortcut():
    with pytest.raises(soupsieve.SelectorSyntaxError):
        solution.make_finder({":--broken": "li[href"})
