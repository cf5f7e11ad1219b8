from pymdownx.blocks.caption import CaptionExtension


def make_extension():
    return CaptionExtension(
        auto_ref=True,
        types=[
            {"name": "figure-caption", "prefix": "Abbildung {}:", "ref": "Abb. {}"},
            {"name": "table-caption", "prefix": "Tabelle {}:", "ref": "Tab. {}"},
        ],
    )
