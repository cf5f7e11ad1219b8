library: flask
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Flask, write `solution.py` with a function `create_app()` that returns a new application. Each
  application keeps its own notes in memory. A note is the JSON object `{"id": ID, "text": TEXT}`, and ids
  count up from 1.

  - `POST /notes` takes the JSON body `{"text": "..."}`. It answers 201 with the new note, and a
    `Location` header with the note's address. If the body is not a JSON object with a non-empty string
    `text`, or is not sent as JSON, it answers 400.
  - `GET /notes/ID` answers with the note, or 404.
  - `GET /notes` answers with a JSON array of the notes, oldest first. With `?contains=WORD`, it has only
    those whose text contains `WORD`.
api:
  require:
    - flask.Flask
