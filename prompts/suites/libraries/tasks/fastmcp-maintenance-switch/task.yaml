library: fastmcp
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using FastMCP (the `fastmcp` package), write `solution.py` with a function `make_server(notes)` that
  returns an MCP server, without starting it. `notes` is a dict from a title to a text. The server has
  four tools:

  - `read_note(title)` returns the note's text.
  - `write_note(title, text)` stores a note in `notes`, and `erase_note(title)` removes one.
  - `maintenance(on)` takes a boolean. While maintenance is on, `write_note` and `erase_note` are not in
    the list of tools and cannot be called. When it is switched off, they are back.

  Maintenance starts off, and holds for every client of that server, those that connect later included. It
  may be switched any number of times, also to the state that it is in.
api:
  require:
    - fastmcp.FastMCP
