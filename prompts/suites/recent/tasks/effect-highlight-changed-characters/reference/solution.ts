import { TextDiff } from "effect";

const SIGN = { Equal: " ", Delete: "-", Insert: "+" };

export function review(before: string, after: string): string[][] {
  return TextDiff.hunks(TextDiff.lines(before, after), { context: 1, inline: true }).map((hunk) =>
    hunk.lines.map((line) => {
      let text = line.text.slice(0, -1);
      for (const [start, end] of [...(line.ranges ?? [])].reverse()) {
        text = `${text.slice(0, start)}[${text.slice(start, end)}]${text.slice(end)}`;
      }
      return SIGN[line._tag] + text;
    }),
  );
}
