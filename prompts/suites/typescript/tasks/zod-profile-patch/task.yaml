library: zod
metrics: [api, behaviour]
prompt: |
  Users should be able to change a part of their profile. Add `patchProfile(id, changes)` to
  `src/profiles.ts`. `changes` may hold any of the profile's fields, and of `address` any of its fields.
  Whatever it does not name stays as it was. Store the new profile and return it.

  Validate with the project's `zod` schemas: for an invalid value, throw zod's error and change nothing.
