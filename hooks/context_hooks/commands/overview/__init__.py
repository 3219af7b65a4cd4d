"""The commands that show what loads, and how it grew: `report` and `history`."""
