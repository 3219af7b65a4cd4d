"""The guard inside an agent's client. `events` is light enough to load after every tool call."""
