"""Judges: functions from a finished run, as a `Case`, to scores."""
