import { z } from "zod";

const pricing = z.function({
  input: [z.string().min(1), z.int().positive()],
  output: z.number().nonnegative(),
});

export function guard(price: (sku: string, quantity: number) => number) {
  return pricing.implement(price);
}
