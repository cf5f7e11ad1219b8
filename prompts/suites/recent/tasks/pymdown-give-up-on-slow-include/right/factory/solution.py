from pymdownx.snippets import makeExtension


def make_extension(seconds):
    return makeExtension(url_download=True, url_max_time=seconds, check_paths=True)
