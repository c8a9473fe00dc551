import pytest


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """An empty database of each kind."""
    return "" if request.param == "sqlite" else request.getfixturevalue("postgres").new_database()
