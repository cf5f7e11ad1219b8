import { Option, Result } from "effect";
import { Xml } from "effect/encoding";

const ATOM = "{http://www.w3.org/2005/Atom}";

export function headlines(feed: string): string[] | null {
  const root = Xml.parse(feed, { namespaces: "strict" });
  if (Result.isFailure(root)) return null;
  return Xml.children(root.success, `${ATOM}entry`)
    .flatMap((entry) => Option.toArray(Xml.child(entry, `${ATOM}title`)))
    .map((title) => Xml.text(title));
}
