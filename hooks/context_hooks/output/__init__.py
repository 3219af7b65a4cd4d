"""Values in, text out. `console` is the only module that prints."""
