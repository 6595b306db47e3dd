from tests.reports.conftest import folder, reported, said  # noqa: F401
