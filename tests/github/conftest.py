import pytest

from tests.support.github_job import Project


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path)
    yield made
    made.github.close()


@pytest.fixture
def github(project):
    return project.github
