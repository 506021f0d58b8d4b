import pytest

from tonesift.data import stream


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes exactly as given, and return the path."""

    def save(content, name="data.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 200)
