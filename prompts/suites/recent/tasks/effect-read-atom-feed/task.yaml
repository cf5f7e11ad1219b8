library: effect
pages: [effect/encoding-5.md, effect/encoding-6.md]
prompt: |
  Our reader shows the headlines of Atom feeds. Using effect, write `solution.ts` exporting `headlines(feed: string):
  string[] | null`, a plain synchronous function. `feed` is a small, complete XML document. Return the text of the
  `title` of each `entry` directly under the root, in order, with the text of any markup inside it. Only elements in
  the namespace `http://www.w3.org/2005/Atom` count as entries and titles, whichever prefix the feed gives it, if any.
  Skip an entry that has no title. Return `null` if the document is malformed. The document is already in memory, so
  have the library read it in one call, without streams.
file: solution.ts
metrics: [api]
api:
  require: ["effect/encoding.Xml.parse"]
