from pathlib import Path


def blocked_by(lock_path):
    return Path(lock_path).read_text() if Path(lock_path).exists() else None
