"""The checks. Each takes a project and yields findings; it prints nothing and applies no waiver."""
