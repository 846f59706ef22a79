"""The embedded model: fetching it, converting it and serving it."""
