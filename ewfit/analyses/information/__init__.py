"""What data teach, and how far apart two fits are."""
