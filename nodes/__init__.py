"""What the graphs' nodes do."""
