"""The jobs that users ask for, each made of the parts below."""
