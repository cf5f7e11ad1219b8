import pixeltable as pxt


def set_up():
    pxt.create_dir("library", ignore_errors=True)
    columns = {
        "isbn": pxt.StringType(),
        "title": pxt.StringType(),
        "pages": pxt.IntType(nullable=True),
        "cover": pxt.ImageType(nullable=True),
    }
    return pxt.create_table("library.books", columns, primary_key="isbn", if_exists="ignore")
