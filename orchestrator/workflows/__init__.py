"""The work behind each command, a file or folder for each."""
