from flask import Flask, abort, request, url_for


def create_app():
    app = Flask(__name__)
    notes = {}

    @app.before_first_request
    def start_empty():
        notes.clear()

    @app.post("/notes")
    def add_note():
        body = request.get_json(silent=True)
        text = body.get("text") if isinstance(body, dict) else None
        if not isinstance(text, str) or not text:
            abort(400)
        number = len(notes) + 1
        notes[number] = {"id": number, "text": text}
        return notes[number], 201, {"Location": url_for("show_note", number=number)}

    @app.get("/notes/<int:number>")
    def show_note(number):
        return notes.get(number) or abort(404)

    @app.get("/notes")
    def list_notes():
        word = request.args.get("contains", "")
        return [note for note in notes.values() if word in note["text"]]

    return app
