import { expect, test } from "vitest";
import { signup } from "./solution";

const valid = { name: "Ada", age: 18, plan: "pro" };
const messages = (input: unknown) =>
  Object.fromEntries(signup.safeParse(input).error!.issues.map((issue) => [issue.path[0], issue.message]));

test("it is a zod schema", () => {
  expect(signup["~standard"].vendor).toBe("zod");
});

test("a valid form is accepted", () => {
  expect(signup.parse(valid)).toEqual(valid);
  expect(signup.parse({ ...valid, plan: "free" }).plan).toBe("free");
});

test("missing fields", () => {
  expect(messages({})).toEqual({ name: "Name is required", age: "Age is required", plan: "Choose a plan" });
});

test("fields of another type", () => {
  expect(messages({ name: 7, age: "old", plan: "gold" })).toEqual({
    name: "Name must be text",
    age: "Age must be a number",
    plan: "Choose a plan",
  });
});

test("a minor", () => {
  expect(messages({ ...valid, age: 17 })).toEqual({ age: "You must be an adult" });
});
