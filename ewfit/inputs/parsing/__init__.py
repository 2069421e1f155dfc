"""Text, numbers and YAML as users write them, each kept with its line."""
