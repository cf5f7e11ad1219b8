from pymdownx.blocks.caption import makeExtension


def make_extension():
    return makeExtension(
        link_text=True,
        types=[
            {"name": "figure-caption", "prefix": "Abbildung {}:", "link": "Abb. {}"},
            {"name": "table-caption", "prefix": "Tabelle {}:", "link": "Tab. {}"},
        ],
    )
