from string import ascii_lowercase

import numpy as np
import pixeltable as pxt


@pxt.udf
def letters(text: str) -> pxt.Array[(26,), pxt.Float]:
    return np.array([text.lower().count(letter) for letter in ascii_lowercase], dtype=np.float32)


def prepare(path):
    table = pxt.get_table(path)
    table.add_embedding_index(
        "body", idx_name="letters", text_embed=letters, metric="cosine", if_exists="ignore"
    )


def search(path, query, k):
    table = pxt.get_table(path)
    nearness = table.body.similarity(string=query)
    return [row["body"] for row in table.order_by(nearness, asc=False).select(table.body).limit(k).collect()]
