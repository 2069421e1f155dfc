import pytest
import scipy.linalg  # noqa: F401  (it brings a BLAS of its own)
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True)
def threaded_blas():
    """Results must be the same everywhere although a user's own process has a threaded BLAS."""
    with threadpool_limits(2):
        yield
