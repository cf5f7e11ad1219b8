library: zod
file: solution.ts
metrics: [api, behaviour]
prompt: |
  Using the `zod` package, write `solution.ts`, which exports the schema `rule` for a firewall rule:

  - `host` is one IP address, of version 4 or 6.
  - `allow` is a list of address ranges such as "10.0.0.0/8" or "2001:db8::/32". An address without a
    prefix length is not a range.
  - `port` is a whole number from 1 to 65535.
