from typing import Annotated

from fastapi import FastAPI, Form

app = FastAPI()


@app.post("/manuscripts", max_body_size=4 * 2**20)
def manuscript(text: Annotated[str, Form()]):
    return {"length": len(text)}


@app.post("/comments", form_limits={"max_fields": 3})
def comment(text: Annotated[str, Form()]):
    return {"length": len(text)}
