"""`orchestrate evaluate`: score a run again, or score code that was written without orchestrate."""
