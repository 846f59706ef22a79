"""The wiring of the LangGraph graphs, and the nodes that call subgraphs."""
