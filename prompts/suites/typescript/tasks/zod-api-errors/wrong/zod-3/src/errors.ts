import { z } from "zod";

export interface Reply {
  status: number;
  body?: unknown;
}

const KINDS: Record<string, string> = {
  invalid_string: "format",
  invalid_enum_value: "choice",
  too_small: "range",
  too_big: "range",
};

export function replyTo(error: unknown): Reply {
  if (!(error instanceof z.ZodError)) return { status: 500 };
  const problems = error.errors.map((issue) => ({ field: issue.path.join("."), kind: KINDS[issue.code] ?? "other" }));
  return { status: 422, body: { problems } };
}
