"""HTML, figures and tables."""
