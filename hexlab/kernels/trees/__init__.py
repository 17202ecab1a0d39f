"""The inner loops of the searches."""
