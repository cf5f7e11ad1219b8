import pixeltable as pxt


def set_up():
    pxt.create_dir("library", if_exists="ignore")
    columns = {"isbn": pxt.String, "title": pxt.String, "pages": pxt.Int | None, "cover": pxt.Image | None}
    return pxt.create_table("library/books", columns, primary_key="isbn", if_exists="ignore")
