"""Run a study on a renamed copy of its library, which no model can know."""
