import { expect, test } from "vitest";
import { review } from "./solution";
test("groups and marks", () => {
  expect(review("a\nb\nx=1, y=2\nc\nd\ne\nf\ng\n", "a\nb\nx=37, y=4\nc\nd\ne\nf\nnew\ng\n")).toEqual([
    [" b", "-x=[1], y=[2]", "+x=[37], y=[4]", " c"],
    [" f", "+new", " g"],
  ]);
});
test("unequal counts are not paired", () => {
  expect(review("port 1\n", "port 2\nport 3\n")).toEqual([["-port 1", "+port 2", "+port 3"]]);
});
test("no change", () => expect(review("a\n", "a\n")).toEqual([]));
