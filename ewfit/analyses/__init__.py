"""Studies built on fits: a problem or a result goes in, plain objects come out."""
