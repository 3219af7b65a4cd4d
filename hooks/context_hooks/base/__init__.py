"""What every layer uses: errors, text, sizes, findings, the cache and YAML nodes."""
