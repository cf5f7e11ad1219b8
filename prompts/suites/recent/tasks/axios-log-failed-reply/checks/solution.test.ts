import { createServer } from "node:http";
import axios, { AxiosError } from "axios";
import { afterAll, beforeAll, expect, test } from "vitest";
import { makeClient } from "./solution";
const server = createServer((_, reply) => {
  reply.writeHead(409, { "content-type": "application/json", "set-cookie": "sid=c00k1e", "x-trace": "t7" });
  reply.end(JSON.stringify({ reason: "taken", session: { token: "s3cr3t" } }));
});
let url = "";
beforeAll(async () => {
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  url = `http://127.0.0.1:${(server.address() as any).port}`;
});
afterAll(() => void server.close());
test("the log has the reply, without secrets", async () => {
  const error = await makeClient(url).get("/name", { proxy: false }).catch((e: any) => e);
  const line = JSON.stringify(error);
  expect(JSON.parse(line).response).toMatchObject({ status: 409, headers: { "x-trace": "t7" }, data: { reason: "taken" } });
  expect(line).not.toMatch(/c00k1e|s3cr3t/);
  expect(error.response.data.session.token).toBe("s3cr3t");
  expect(error.response.headers["set-cookie"]).toEqual(["sid=c00k1e"]);
  expect(error.toJSON).toBe(AxiosError.prototype.toJSON);
});
test("no interceptor, and other instances are unchanged", async () => {
  expect((makeClient(url).interceptors.response as any).handlers ?? []).toEqual([]);
  const error = await axios.create({ baseURL: url }).get("/name", { proxy: false }).catch((e) => e);
  expect(JSON.parse(JSON.stringify(error)).response).toBeUndefined();
});
