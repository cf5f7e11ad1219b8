import { z } from "zod";

export const order = z.object({
  coupon: z.string().regex(/^[A-Z]{4}$/).optional(),
  shipping: z.enum(["standard", "express"]),
  items: z.array(z.object({ sku: z.string(), quantity: z.number().min(1).max(99) })).min(1),
});

export type Order = z.infer<typeof order>;
