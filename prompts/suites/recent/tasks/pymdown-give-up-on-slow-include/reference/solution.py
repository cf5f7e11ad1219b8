from pymdownx.snippets import SnippetExtension


def make_extension(seconds):
    return SnippetExtension(url_download=True, url_max_time=seconds, check_paths=True)
