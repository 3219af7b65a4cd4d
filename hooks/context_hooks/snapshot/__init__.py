"""The index, a commit or the disk behind one read-only view. `git` is the only caller of git."""
