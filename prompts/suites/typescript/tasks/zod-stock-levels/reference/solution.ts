import { z } from "zod";

export const stock = z.object({
  id: z.guid(),
  levels: z.partialRecord(z.enum(["berlin", "lyon", "porto"]), z.int().nonnegative()),
});
