from datetime import date

from flask import Flask
from flask.json.provider import DefaultJSONProvider


class Provider(DefaultJSONProvider):
    sort_keys = False
    ensure_ascii = False

    def default(self, value):
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, set):
            return sorted(value)
        return super().default(value)


def create_app():
    app = Flask(__name__)
    app.json = Provider(app)
    return app
