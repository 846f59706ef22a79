"""Importers of real transcripts, and the anonymiser."""
