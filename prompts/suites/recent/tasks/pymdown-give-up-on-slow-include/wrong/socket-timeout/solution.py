from pymdownx.snippets import SnippetExtension


def make_extension(seconds):
    return SnippetExtension(url_download=True, url_timeout=seconds, check_paths=True)
