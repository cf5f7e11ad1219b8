name: tarnwick
description: Ten small tasks on an invented library. The library, docs and tasks are model-written.
libraries:
  tarnwick: {requirements: [../library]}
