"""`orchestrate import`: convert tasks from other tools' formats into a suite."""
