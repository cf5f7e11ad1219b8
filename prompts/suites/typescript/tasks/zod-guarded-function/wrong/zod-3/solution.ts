import { z } from "zod";

export function guard(price: (sku: string, quantity: number) => number) {
  return z
    .function()
    .args(z.string().min(1), z.number().int().positive())
    .returns(z.number().nonnegative())
    .implement(price);
}
