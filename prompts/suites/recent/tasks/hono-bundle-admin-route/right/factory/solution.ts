import type { Handler, MiddlewareHandler } from "hono";
import { createFactory } from "hono/factory";
const factory = createFactory();
export const adminRoute = (middleware: MiddlewareHandler[], handler: Handler) => factory.defineHandler(...middleware, handler);
