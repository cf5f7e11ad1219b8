from datetime import date

from flask import Flask
from flask.json import JSONEncoder


class Encoder(JSONEncoder):
    def default(self, value):
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, set):
            return sorted(value)
        return super().default(value)


def create_app():
    app = Flask(__name__)
    app.json_encoder = Encoder
    app.config.update(JSON_SORT_KEYS=False, JSON_AS_ASCII=False)
    return app
