import { expect, test } from "vitest";
import { z } from "zod";
import "./src/index";
import { manifest } from "./src/manifest";
import { register } from "./src/registry";

const parameters = (name: string): any => manifest().find((tool) => tool.name === name)!.parameters;

test("the search tool is described", () => {
  expect(parameters("search")).toMatchObject({
    type: "object",
    properties: { query: { type: "string", description: "What to look for" }, limit: { type: "number", maximum: 50 } },
    required: ["query"],
  });
});

test("a tool that is registered later is described too", () => {
  register("tag", z.object({ colour: z.enum(["red", "blue"]), ids: z.array(z.string()).min(1).optional() }));
  expect(parameters("tag")).toMatchObject({
    properties: { colour: { enum: ["red", "blue"] }, ids: { type: "array", items: { type: "string" }, minItems: 1 } },
    required: ["colour"],
  });
});
