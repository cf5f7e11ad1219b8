import { z } from "zod";
import { duration } from "./duration";

const server = z.object({ host: z.string().default("localhost"), port: z.number().default(8080) });
const cache = z.object({ entries: z.number().default(500), ttl: duration.default("5m") });

export const config = z.object({ name: z.string(), server: server.default({}), cache: cache.default({}) });
