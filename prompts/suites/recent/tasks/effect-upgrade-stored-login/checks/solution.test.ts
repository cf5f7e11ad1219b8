import { pbkdf2Sync } from "node:crypto";
import { expect, test } from "vitest";
import { login, register } from "./solution";
function expectHash(phc: string, password: string, iterations: number) {
  const [, kind, cost, salt, hash] = phc.split("$");
  expect([kind, cost.split(",")[0]]).toEqual(["pbkdf2-sha256", `i=${iterations}`]);
  const bytes = Buffer.from(hash, "base64");
  expect(pbkdf2Sync(password, Buffer.from(salt, "base64"), iterations, bytes.length, "sha256")).toEqual(bytes);
}
test("registers with a salt", async () => {
  const stored = await register("tulip", 1200);
  expectHash(stored, "tulip", 1200);
  expect(await register("tulip", 1200)).not.toBe(stored);
});
test("keeps, upgrades or refuses", async () => {
  const stored = await register("tulip", 1200);
  expect(await login("tulip", stored, 1200)).toBe(stored);
  expectHash((await login("tulip", stored, 2500))!, "tulip", 2500);
  expect(await login("rose", stored, 1200)).toBeNull();
  expect(await login("rose", stored, 2500)).toBeNull();
});
