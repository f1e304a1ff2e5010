"""The application layer: `Library` and `Session`, through which every front end works."""
