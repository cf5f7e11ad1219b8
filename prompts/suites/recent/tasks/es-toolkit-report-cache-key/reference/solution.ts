import { hash } from "es-toolkit/util/hash";
export function cacheKey(report: string, params: object): string {
  const { requestId, ...rest } = params as Record<string, unknown>;
  return `${report}:${hash(rest)}`;
}
