"""One module a widget. Each only reads the model."""
