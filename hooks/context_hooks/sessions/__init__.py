"""The events of agents' own hook systems, and what is remembered between them. It imports almost nothing."""
