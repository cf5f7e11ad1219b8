import { profile, type Profile } from "./schemas";

const profiles = new Map<string, Profile>();

export function getProfile(id: string): Profile {
  const found = profiles.get(id);
  if (!found) throw new Error(`no profile ${id}`);
  return found;
}

export function putProfile(id: string, given: unknown): Profile {
  profiles.set(id, profile.parse(given));
  return getProfile(id);
}
