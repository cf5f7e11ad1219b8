name: recent
description: 38 model-written tasks on features of late 2026, each of which a frontier model failed from memory.
libraries:
  anyio:
    requirements: [anyio==4.17.0, trio]
    docs: package:anyio
  axios:
    ecosystem: npm
    requirements: [axios@1.23.0]
    docs: package:axios
  cyclopts:
    requirements: [cyclopts==5.10.0]
    docs: package:cyclopts
  effect:
    ecosystem: npm
    requirements: [effect@4.2.2]
    docs: package:effect
  es-toolkit:
    ecosystem: npm
    requirements: [es-toolkit@1.54.0]
    docs: package:es-toolkit
  fastapi:
    requirements: [fastapi==0.170.1, httpx2, python-multipart]
    docs: package:fastapi
  fastmcp:
    requirements: [fastmcp==4.2.12, opentelemetry-sdk]
    docs: package:fastmcp-slim
  filelock:
    requirements: [filelock==4.7.0]
    docs: sdist:docs
  pydantic-ai-slim:
    requirements: [pydantic-ai-slim==2.85.0]
    modules: [pydantic_ai]
    docs: package:pydantic-ai-slim
  pymdown-extensions:
    requirements: [pymdown-extensions==14.1]
    modules: [pymdownx]
    docs: sdist:docs/src/markdown
  soupsieve:
    requirements: [soupsieve==4.1.6, beautifulsoup4]
    docs: sdist:docs/src/markdown
  sqlite-utils:
    requirements: [sqlite-utils==4.4]
    modules: [sqlite_utils]
    docs: sdist:docs
  starlette:
    requirements: [starlette==1.11.2]
    docs: sdist:docs
  wcwidth:
    requirements: [wcwidth==0.9.6]
    docs: package:wcwidth
  whenever:
    requirements: [whenever==0.11.1, tzdata]
    docs: package:whenever
