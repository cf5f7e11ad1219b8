import { config } from "./schema";

export function loadConfig(text: string) {
  return config.parse(JSON.parse(text));
}
