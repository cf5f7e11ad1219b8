import { Hono } from "hono";
import { defineHandler } from "hono/handler";
export function createApp(input: any, output: any, save: (value: any) => Promise<any>) {
  return new Hono().post("/users", defineHandler({ json: input, response: output })(async (c, { json }) => {
    const user = await save(json);
    c.status(201);
    return user;
  }));
}
