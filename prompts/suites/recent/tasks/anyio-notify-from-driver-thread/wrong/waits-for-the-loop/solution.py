from anyio import RunFinishedError, from_thread
from anyio.lowlevel import current_token


def make_notifier(callback):
    token = current_token()

    def notify(value):
        try:
            from_thread.run_sync(callback, value, token=token)
        except RunFinishedError:
            return False
        return True

    return notify
