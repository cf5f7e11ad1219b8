from pymdownx.blocks.caption import CaptionExtension


def make_extension():
    return CaptionExtension(
        link_text=True,
        types=[
            {"name": "figure-caption", "prefix": "Abbildung {}:"},
            {"name": "table-caption", "prefix": "Tabelle {}:"},
        ],
    )
