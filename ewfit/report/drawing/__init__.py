"""What every kind of figure is drawn with."""
