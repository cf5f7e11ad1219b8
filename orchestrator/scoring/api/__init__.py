"""API use: what a script names, held against the installed library without running the script."""
