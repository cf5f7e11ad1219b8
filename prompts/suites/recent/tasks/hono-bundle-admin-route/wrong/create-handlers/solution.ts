import type { Handler, MiddlewareHandler } from "hono";
import { createFactory } from "hono/factory";
export const adminRoute = (middleware: MiddlewareHandler[], handler: Handler) => createFactory().createHandlers(...middleware, handler);
