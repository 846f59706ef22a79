"""Embeddings, and the Chroma index of what was said."""
