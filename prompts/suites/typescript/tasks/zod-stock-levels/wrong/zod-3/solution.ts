import { z } from "zod";

export const stock = z.object({
  id: z.string().uuid(),
  levels: z.record(z.enum(["berlin", "lyon", "porto"]), z.number().int().nonnegative()),
});
