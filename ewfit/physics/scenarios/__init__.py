"""The shipped scenarios. Each module is one, under the module's name."""
