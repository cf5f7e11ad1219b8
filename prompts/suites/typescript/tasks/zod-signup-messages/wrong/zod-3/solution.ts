import { z } from "zod";

export const signup = z.object({
  name: z.string({ required_error: "Name is required", invalid_type_error: "Name must be text" }),
  age: z
    .number({ required_error: "Age is required", invalid_type_error: "Age must be a number" })
    .min(18, "You must be an adult"),
  plan: z.enum(["free", "pro"], { errorMap: () => ({ message: "Choose a plan" }) }),
});
