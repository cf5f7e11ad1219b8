import type { Handler, MiddlewareHandler } from "hono";
import { composeHandlers } from "hono/handler";
export const adminRoute = (middleware: MiddlewareHandler[], handler: Handler) => composeHandlers(...middleware, handler);
