"""Read a docs folder as its docs tool would publish it: settings, navigation and includes."""
