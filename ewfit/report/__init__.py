"""Tables, figures and pages. Presents numbers and computes none."""
