import { z } from "zod";
import { tools } from "./registry";

export function manifest() {
  return tools.map(({ name, input }) => ({ name, parameters: z.toJSONSchema(input, { io: "input" }) }));
}
