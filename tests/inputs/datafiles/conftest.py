import pytest

from ewfit import read_data


@pytest.fixture
def read(tmp_path):
    def saved_and_read(content, name="my data.yaml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_data(tmp_path / name)

    return saved_and_read
