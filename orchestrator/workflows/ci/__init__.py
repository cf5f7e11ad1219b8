"""`orchestrate ci`: what the GitHub Action does on a pull request, and on a branch."""
