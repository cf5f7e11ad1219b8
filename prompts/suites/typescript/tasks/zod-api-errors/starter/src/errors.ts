import { z } from "zod";

export interface Reply {
  status: number;
  body?: unknown;
}

export function replyTo(error: unknown): Reply {
  return { status: error instanceof z.ZodError ? 400 : 500 };
}
