library: pydantic-ai-slim
pages: [pydantic_ai-22.md]
prompt: |
  Each of our customers defines their own grading scale, which we load at run time. Using pydantic-ai, write
  `solution.py` with `grade(model, text, scale)`, a plain function. `scale` is a list of two or more descriptions,
  from the lowest grade, which is 1, upwards. Have `model` grade `text`, and return the grade as an `int`. The model
  must see each description with its number in the schema of its answer, and an answer outside the scale is sent back
  for another try. The grades are ordered steps on one scale, not unordered options. Use the library's helper that
  builds such an output type at run time; build no enum, model class or schema yourself.
file: solution.py
metrics: [api]
api:
  require: ["pydantic_ai.Rubric"]
