import re

import pixeltable as pxt


@pxt.udf
def slugify(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")


def add_slug(path):
    table = pxt.get_table(path)
    table.add_computed_column(slug=slugify(table.title), if_exists="ignore")
