"""What runs inside the suite's environment. It is copied there, and needs only Python 3.9's own library."""
