"""One module for each command.

A module's docstring is its help. It has ``add_arguments(parser)`` and ``run(arguments) -> int``,
and imports whatever is slow inside ``run``, because ``ewfit --help`` imports every command.
"""
