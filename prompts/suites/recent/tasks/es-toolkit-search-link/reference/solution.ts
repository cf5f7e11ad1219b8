import { stringify } from "es-toolkit/query-string";
type Value = string | number | boolean | null | undefined;
export function searchLink(path: string, filters: Record<string, Value | Value[]>): string {
  return path + stringify(filters);
}
