"""What the nodes of the reflection graph do."""
