"""The questions a designer can ask. Each chooses a list of scenarios, and returns a result."""
