"""How precisely a fit would determine its parameters with the data of future colliders."""
