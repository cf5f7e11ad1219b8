"""Turn failed trials into a patch against the user's docs: by running examples, and by a writer's edits."""
