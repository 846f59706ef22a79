"""What nodes work with: a run's services, its participants, and who sees what."""
