name: recent
description: 18 model-written tasks on features of late 2026, each of which a frontier model failed from memory.
libraries:
  es-toolkit:
    ecosystem: npm
    requirements: [es-toolkit@1.54.0]
    docs: package:es-toolkit
  filelock:
    requirements: [filelock==4.7.0]
    docs: sdist:docs
  hono:
    ecosystem: npm
    requirements: [hono@5.0.6]
    docs: package:hono
  sqlite-utils:
    requirements: [sqlite-utils==4.4]
    modules: [sqlite_utils]
    docs: sdist:docs
  starlette:
    requirements: [starlette==1.11.2]
    docs: sdist:docs
  whenever:
    requirements: [whenever==0.11.1, tzdata]
    docs: package:whenever
