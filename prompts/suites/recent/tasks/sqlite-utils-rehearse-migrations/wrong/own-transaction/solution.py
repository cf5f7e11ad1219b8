def rehearse(migrations, db):
    names = [one.name for one in migrations.pending(db)]
    db.begin()
    try:
        migrations.apply(db)
    except Exception:
        return None
    finally:
        db.rollback()
    return names, []
