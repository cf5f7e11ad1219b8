def preview(db, change):
    db.begin()
    try:
        change(db)
        return db.schema
    finally:
        db.rollback()
