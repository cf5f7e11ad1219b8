from sqlite_utils.migrations import MigrationDryRunError


def rehearse(migrations, db):
    try:
        result = migrations.apply(db, dry_run=True)
    except MigrationDryRunError:
        return None
    return result.applied, result.skipped
