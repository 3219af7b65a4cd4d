"""Changes to users' files. All is worked out as values first, and only `write` touches the disk."""
