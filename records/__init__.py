"""The types that Folkmoot stores, and reading and writing them."""
