library: zod
file: solution.ts
metrics: [api, behaviour]
prompt: |
  Using the `zod` package, write `solution.ts`, which exports the schema `signup` for our sign-up form.
  We show each issue's message beside its field, so the wording matters:

  - `name` is a string. If it is missing: "Name is required". If it is of another type: "Name must be text".
  - `age` is a number. If it is missing: "Age is required". If it is of another type: "Age must be a number".
    If it is under 18: "You must be an adult".
  - `plan` is "free" or "pro". For anything else, or none: "Choose a plan".
