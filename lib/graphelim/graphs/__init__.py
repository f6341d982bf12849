"""Structure only: everything here reads a graph or a list of scopes, and no table."""
