import { z } from "zod";

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600 };

/** Text such as "90s" or "2h", as seconds. */
export const duration = z
  .string()
  .regex(/^\d+[smh]$/)
  .transform((text) => parseInt(text) * SECONDS[text.slice(-1)]);
