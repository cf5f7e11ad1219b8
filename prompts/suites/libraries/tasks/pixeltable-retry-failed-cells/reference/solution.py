import pixeltable as pxt


def retry(path):
    table = pxt.get_table(path)
    table.recompute_columns("summary", errors_only=True)
    failed = table.where(table.summary.errortype != None)  # noqa: E711
    return {row["id"]: row["why"] for row in failed.select(table.id, why=table.summary.errormsg).collect()}
