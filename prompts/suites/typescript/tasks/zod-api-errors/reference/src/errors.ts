import { z } from "zod";

export interface Reply {
  status: number;
  body?: unknown;
}

const KINDS: Record<string, string> = {
  invalid_format: "format",
  invalid_value: "choice",
  too_small: "range",
  too_big: "range",
};

export function replyTo(error: unknown): Reply {
  if (!(error instanceof z.ZodError)) return { status: 500 };
  const problems = error.issues.map((issue) => ({ field: issue.path.join("."), kind: KINDS[issue.code] ?? "other" }));
  return { status: 422, body: { problems } };
}
