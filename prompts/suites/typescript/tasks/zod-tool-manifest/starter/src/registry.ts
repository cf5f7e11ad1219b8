import type { z } from "zod";

export interface Tool {
  name: string;
  input: z.ZodObject;
}

export const tools: Tool[] = [];

export function register(name: string, input: z.ZodObject): void {
  tools.push({ name, input });
}
