import re

import pixeltable as pxt


@pxt.udf(return_type=pxt.StringType(), param_types=[pxt.StringType()])
def slugify(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")


def add_slug(path):
    table = pxt.Client().get_table(path)
    table["slug"] = slugify(table.title)
