"""Resolve a link to the page of the corpus that it points to."""

from contexts.corpus.addresses import address_key
from contexts.corpus.pages import Corpus, Page


def page_for(corpus: Corpus, url: str) -> Page | None:
    """By its address, or else by the longest end of the link's path that is a page's whole path."""
    if url in corpus.by_path:
        return corpus.by_path[url]
    key = address_key(url)
    host, *path = (part for part in key if not part.startswith("?"))
    if page := corpus.by_address.get(key) or corpus.by_address.get((host, *path)):
        return page
    for start in range(len(path)):
        page = corpus.by_address.get(("", *path[start:]))
        # A page whose address is known is not its namesake on another site or in another version.
        if page and not (host and page.url):
            return page
    home = corpus.by_address.get(("",))
    is_site_root = not path or (len(path) == 1 and path[0].casefold() in corpus.title.casefold().split())
    return home if home and not home.url and is_site_root else None
