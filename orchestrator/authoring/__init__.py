"""Write, prove, screen and import tasks."""
