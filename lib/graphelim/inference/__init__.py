"""Numbers: the queries, the elimination loop, and the kernel that does its arithmetic."""
