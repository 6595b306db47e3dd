import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Real data that other people made, which is not part of the repository."""
    path = Path(__file__).parents[2] / "shared" / "data"
    if not path.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return path


@pytest.fixture(scope="session")
def cli():
    """Run the real command in its own process, and check its exit code."""

    def run(*args, stdin="", code=0, **options):
        result = subprocess.run(
            [sys.executable, "-m", "stereometer", *map(str, args)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            check=False,
            **options,
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == code, result.stderr
        return result

    return run
