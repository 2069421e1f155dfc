"""A whole paper's tables and figures, as files, a LaTeX document and a web page."""
