library: fastmcp
pages: [fastmcp/skills/provider.md, fastmcp/skills.md]
prompt: |
  Our support team edits its agent skills in a database, and they should reach agents without a restart. Using
  fastmcp, write `solution.py` with `make_server(fetch)`, which returns a `FastMCP` server. `await fetch()` gives the
  current rows, as a list of dicts with `name`, `summary` and `body`. Serve each row as an agent skill, so that
  clients can list and read the resource `skill://NAME/SKILL.md`, which has the name and the summary (as its
  description) in its front matter, followed by the body. Rows that are added, changed or removed show on the next
  request. Build on the library's support for skills; write no files, and do not put the front matter together
  yourself.
file: solution.py
metrics: [api]
api:
  require: ["fastmcp.skills.provider.SkillCatalogProvider"]
