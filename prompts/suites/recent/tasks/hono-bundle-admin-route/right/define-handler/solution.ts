import type { Handler, MiddlewareHandler } from "hono";
import { defineHandler } from "hono/handler";
export const adminRoute = (middleware: MiddlewareHandler[], handler: Handler) => defineHandler(...middleware, handler);
