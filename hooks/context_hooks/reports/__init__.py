"""Works out what `report`, `history`, `fold` and `verify` show, as plain values."""
