import { z } from "zod";

export const rule = z.object({
  host: z.string().ip(),
  allow: z.array(z.string().cidr()),
  port: z.number().int().min(1).max(65535),
});
