"""Moderator policies: functions from the public state of the table to a move."""
