import { z } from "zod";
import { register } from "./registry";

register(
  "search",
  z.object({ query: z.string().describe("What to look for"), limit: z.number().max(50).default(10) }),
);
