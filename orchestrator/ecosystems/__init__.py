"""What differs between languages: one protocol, and a folder for each package registry."""
