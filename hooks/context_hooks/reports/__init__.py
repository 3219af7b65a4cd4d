"""Works out what `report`, `history`, `fold` and `verify` format_size, as plain values."""
