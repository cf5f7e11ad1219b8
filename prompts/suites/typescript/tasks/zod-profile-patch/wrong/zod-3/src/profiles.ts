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

export function patchProfile(id: string, changes: unknown): Profile {
  const [old, given] = [getProfile(id), profile.deepPartial().parse(changes)];
  return putProfile(id, { ...old, ...given, address: { ...old.address, ...given.address } });
}
