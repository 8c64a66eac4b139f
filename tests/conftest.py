import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

import bincurve

settings.register_profile(
    "seeded",
    # Shrinking a failure would build hundreds of simulators.
    phases=[Phase.explicit, Phase.generate],
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """One cache for all workers of this run, and not the user's."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ.setdefault("BINCURVE_CACHE", str(shared / "cache"))


@pytest.fixture
def generate(tmp_path):
    def write(curve, preset="fast", **options):
        path = tmp_path / f"core{len(list(tmp_path.glob('core*')))}"
        bincurve.Design(curve, preset, **options).write(path)
        return path

    return write


@pytest.fixture
def shared_inputs():
    """Files from the field, which lie beside NIST's."""
    path = Path(os.environ.get("NIST_VECTORS", "")).parent / "inputs"
    if not (path / "cases.json").is_file():
        pytest.skip("there is no folder `inputs` beside NIST_VECTORS")
    return path


@pytest.fixture
def vector_file():
    def find(name):
        path = Path(os.environ.get("NIST_VECTORS", "")) / name
        if not path.is_file():
            pytest.skip(f"NIST_VECTORS does not name a folder with {name}")
        return path

    return find


@pytest.fixture
def nist_files(vector_file):
    return list(map(vector_file, ("KeyPair.rsp", "PKV.rsp", "KAS_ECC_CDH_PrimitiveTest.txt")))
