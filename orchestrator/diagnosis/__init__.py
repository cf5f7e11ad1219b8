"""Why trials failed, and what in the docs to blame, from the record alone."""
