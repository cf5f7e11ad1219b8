"""TypeScript and JavaScript libraries from npm. The programs in `probe/` run under Node, in the sandbox."""
