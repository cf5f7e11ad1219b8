"""Score TypeScript and JavaScript. The programs in `probe/` run under Node, in the sandbox."""
