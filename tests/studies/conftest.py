import csv
from pathlib import Path

import pytest
import yaml


@pytest.fixture
def study(town):
    """Two conditions and two replicates of six turns: 24 calls. Its scenario is also in town.yaml."""
    Path("town.yaml").write_text(yaml.safe_dump(town))
    return {"scenario": "town.yaml", "factors": {"conviction": [20, 70]}, "replicates": 2}


@pytest.fixture
def study_file(study):
    Path("study.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    return "study.yaml"


@pytest.fixture
def rows_in():
    def read(folder):
        with (Path(folder) / "scores.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return read
