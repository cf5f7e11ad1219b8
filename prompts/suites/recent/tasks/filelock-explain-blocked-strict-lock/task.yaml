library: filelock
pages: [how-to.md]
prompt: |
  We are moving our workers from filelock's plain soft lock to the soft lock that never breaks a claim it is unsure
  of. Until all have moved, an old worker can block a new one. Using filelock, write `solution.py` with
  `blocked_by(lock_path)`. It returns the library's description, as text, of an old worker's marker that is in the
  new lock's way, or `None` if there is none. A holder of the new kind does not count. It must not take or disturb
  the lock, nor open the file itself.
file: solution.py
metrics: [api]
api:
  require: ["filelock.StrictSoftFileLock.lock_path_occupant"]
