"""All that Folkmoot knows of providers: their names, their clients, their settings and their caches."""
