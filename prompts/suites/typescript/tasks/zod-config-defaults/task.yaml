library: zod
metrics: [api, behaviour]
prompt: |
  `loadConfig` rejects a configuration file that leaves out a whole section. Make the sections `server` and
  `cache` optional: leaving one out must give the same as writing it empty. Also let `cache.ttl` be left
  out, which then means "5m". Invalid values must still be rejected. The schemas are written with `zod`.
