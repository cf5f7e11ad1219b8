import { expect, test } from "vitest";
import { startWizard } from "./src/start";

function emptyStorage() {
  const items = new Map<string, string>();
  return {
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, value: string) => void items.set(key, String(value)),
  };
}

test("it goes on after each reload", () => {
  const storage = emptyStorage();
  startWizard({ ...storage }).send({ type: "answer", text: "Ada" });
  startWizard({ ...storage }).send({ type: "answer", text: "ada@example.com" });
  expect(startWizard({ ...storage }).getSnapshot()).toMatchObject({
    value: "plan",
    context: { answers: ["Ada", "ada@example.com"] },
  });
});

test("another visitor starts at the beginning", () => {
  startWizard(emptyStorage()).send({ type: "answer", text: "Ada" });
  expect(startWizard(emptyStorage()).getSnapshot()).toMatchObject({ value: "name", context: { answers: [] } });
});
