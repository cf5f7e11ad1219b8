from pathlib import Path

from flask import Flask, abort, send_file


def create_app(folder):
    app = Flask(__name__)

    @app.get("/invoices/<int:number>")
    def invoice(number):
        path = Path(folder) / f"{number}.pdf"
        if not path.is_file():
            abort(404)
        return send_file(path, as_attachment=True, download_name=f"invoice-{number}.pdf", max_age=600)

    return app
