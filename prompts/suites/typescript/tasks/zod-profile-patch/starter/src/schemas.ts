import { z } from "zod";

export const address = z.object({ city: z.string().min(1), country: z.string().length(2).default("DE") });

export const profile = z.object({
  name: z.string().min(1),
  newsletter: z.boolean().default(false),
  address,
});

export type Profile = z.infer<typeof profile>;
