"""Where draws go: in memory, in an unfinished run, and in the result file."""
