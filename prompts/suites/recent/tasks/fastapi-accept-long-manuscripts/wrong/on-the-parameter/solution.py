from typing import Annotated

from fastapi import FastAPI, Form

app = FastAPI()


@app.post("/manuscripts")
def manuscript(text: Annotated[str, Form(max_length=4 * 2**20)]):
    return {"length": len(text)}


@app.post("/comments", form_limits={"max_fields": 3})
def comment(text: Annotated[str, Form()]):
    return {"length": len(text)}
