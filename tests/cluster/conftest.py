import pytest

from tests.cluster.machines import Cluster


@pytest.fixture
def cluster(tmp_path):
    started = Cluster(tmp_path)
    yield started
    logs = started.close()
    assert "Traceback" not in logs, logs
