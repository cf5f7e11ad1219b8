import { z } from "zod";

export const rule = z.object({
  host: z.union([z.ipv4(), z.ipv6()]),
  allow: z.array(z.union([z.cidrv4(), z.cidrv6()])),
  port: z.int().min(1).max(65535),
});
