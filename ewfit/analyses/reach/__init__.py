"""The masses up to which data exclude each heavy field."""
