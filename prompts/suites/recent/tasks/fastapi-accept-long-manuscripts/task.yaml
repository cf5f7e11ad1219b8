library: fastapi
pages: [fastapi/FastAPI.md, fastapi/FastAPI-3.md]
prompt: |
  Authors paste whole manuscripts into a form, and FastAPI refuses text fields of more than a megabyte. Using fastapi,
  write `solution.py` with `app`. `POST /manuscripts` and `POST /comments` each take a multipart form with a required
  text field `text`, declared as a form parameter so that it shows in the OpenAPI schema, and answer `{"length":
  len(text)}`. On `/manuscripts` a text field may have up to 4 MiB. `/comments` keeps the default size, and accepts at
  most 3 text fields in a form. A request beyond these bounds gets a 4xx status. Use FastAPI's own settings; do not
  parse the form yourself, subclass anything or patch Starlette.
file: solution.py
metrics: [api]
api:
  require: [["fastapi.FastAPI.post(form_limits=)", "fastapi.FastAPI.api_route(form_limits=)", "fastapi.FastAPI.add_api_route(form_limits=)", "fastapi.FastAPI.include_router(form_limits=)", "fastapi.FastAPI(form_limits=)", "fastapi.APIRouter.post(form_limits=)", "fastapi.APIRouter.api_route(form_limits=)", "fastapi.APIRouter.add_api_route(form_limits=)", "fastapi.APIRouter.include_router(form_limits=)", "fastapi.APIRouter(form_limits=)"]]
