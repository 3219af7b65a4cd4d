"""The commands that move text between files: `plan`, `apply`, `prune`, `move`, `fold`, `restore`, `undo`."""
