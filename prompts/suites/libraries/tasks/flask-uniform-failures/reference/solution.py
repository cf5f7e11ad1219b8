from uuid import uuid4

from flask import Flask, jsonify, request
from werkzeug.exceptions import HTTPException


def create_app():
    app = Flask(__name__)

    @app.get("/ping")
    def ping():
        return {"ok": True}

    # Flask hands an unhandled exception to this handler too, as a 500.
    @app.errorhandler(HTTPException)
    def as_json(error):
        headers = [(name, value) for name, value in error.get_headers() if name != "Content-Type"]
        return jsonify(status=error.code, error=error.name), error.code, headers

    @app.after_request
    def add_request_id(response):
        response.headers["X-Request-ID"] = request.headers.get("X-Request-ID") or uuid4().hex
        return response

    return app
