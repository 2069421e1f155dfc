"""The one way in which ewfit writes a file, and the kinds of file that it writes."""
