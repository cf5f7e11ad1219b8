import { z } from "zod";

const wording = (missing: string, mistyped: string) => ({
  error: (issue: { input?: unknown }) => (issue.input === undefined ? missing : mistyped),
});

export const signup = z.object({
  name: z.string(wording("Name is required", "Name must be text")),
  age: z.number(wording("Age is required", "Age must be a number")).min(18, "You must be an adult"),
  plan: z.enum(["free", "pro"], { error: "Choose a plan" }),
});
