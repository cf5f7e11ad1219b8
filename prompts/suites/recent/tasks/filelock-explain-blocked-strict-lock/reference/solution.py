from filelock import StrictSoftFileLock


def blocked_by(lock_path):
    return StrictSoftFileLock(lock_path).lock_path_occupant
