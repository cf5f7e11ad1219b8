from anyio import RunFinishedError
from anyio.lowlevel import current_token


def make_notifier(callback):
    token = current_token()

    def notify(value):
        try:
            token.try_run_sync_soon(callback, value)
        except RunFinishedError:
            return False
        return True

    return notify
