"""Carrying work out: locking, resuming and saving runs and studies."""
