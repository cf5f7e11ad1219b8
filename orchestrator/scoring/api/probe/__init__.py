"""What runs in the environment of the library under test. It imports only the standard library."""
