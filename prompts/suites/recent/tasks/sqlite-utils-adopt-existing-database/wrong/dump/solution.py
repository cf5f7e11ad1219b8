def first_step(db):
    return f"db.executescript({db.schema!r})"
