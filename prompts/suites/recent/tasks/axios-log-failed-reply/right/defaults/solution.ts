import axios from "axios";

export function makeClient(baseURL: string) {
  const client = axios.create({ baseURL, redact: ["token", "set-cookie"] });
  client.defaults.serializeErrorResponse = true;
  return client;
}
