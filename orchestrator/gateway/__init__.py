"""The model endpoint that assistants and generated code talk to."""
