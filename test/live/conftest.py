import functools
import os
import shutil
import subprocess

import pytest
from harness import IMAGE, STANDINS, Lab


def pytest_configure(config):
    os.environ["XDG_CACHE_HOME"] = "/nonexistent"  # No test may find the images that its user has pulled.
    config.addinivalue_line("markers", "containers: runs its lab in Docker")
    config.addinivalue_line("markers", "heavy: is about scale, and too slow under the sanitizers")
    config.addinivalue_line("markers", "long: takes minutes, so only tools/test-long runs it")
    config.addinivalue_line("markers", "long_in_containers: is long only there, where it waits in real time")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        runtime = item.callspec.params.get("lab") if hasattr(item, "callspec") else None
        if {runtime, *item.fixturenames} & {"docker", "standin", "containerlab"}:
            item.add_marker("containers")
            if item.get_closest_marker("long_in_containers"):
                item.add_marker("long")


@functools.cache
def has_image():
    return shutil.which("docker") and subprocess.run(["docker", "image", "inspect", IMAGE], capture_output=True).returncode == 0


def lab_for(tmp_path, runtime, path, name="test"):
    """Yields a lab, and afterwards makes sure that nothing is left of it."""
    if runtime == "containerlab" and not has_image():
        pytest.skip("needs Docker and the image from tools/make-test-image")
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    env = {**os.environ, "TMPDIR": str(temporary), "PATH": path, "STANDIN_LOG": str(tmp_path / "calls.log"),
           "XDG_CACHE_HOME": str(tmp_path / "cache")}
    env = {name: value for name, value in env.items() if not name.startswith("GITHUB_")}
    lab = Lab(tmp_path / "lab", runtime, env, name)
    yield lab
    if (lab.folder / "netdryrun.yml").exists():
        lab.call("destroy", "--runtime", runtime)
    assert lab.processes() == []
    assert [path for path in temporary.iterdir() if path.name != ".clab"] == []  # That one is containerlab's own.
    assert runtime == "netns" or lab.containers() == []


@pytest.fixture
def netns(tmp_path):
    yield from lab_for(tmp_path, "netns", os.environ["PATH"])


@pytest.fixture
def standin(tmp_path):
    """Real containers, deployed by a stand-in for containerlab that records its calls."""
    # A copy, since deploys take turns by locking the program's file. Without turns, tests must not share a name.
    (tmp_path / "bin").mkdir()
    shutil.copy(STANDINS / "containerlab", tmp_path / "bin")
    yield from lab_for(tmp_path, "containerlab", f"{tmp_path}/bin:{os.environ['PATH']}", f"{tmp_path.parent.name}-{tmp_path.name}")


@pytest.fixture
def containerlab(tmp_path):
    if not shutil.which("containerlab"):
        pytest.skip("containerlab is not on PATH")
    yield from lab_for(tmp_path, "containerlab", os.environ["PATH"])


@pytest.fixture
def docker(request):
    """FRR 10 and BusyBox ping in containers, deployed by containerlab if it is here."""
    return request.getfixturevalue("containerlab" if shutil.which("containerlab") else "standin")


@pytest.fixture(params=["netns", "docker"])
def lab(request):
    return request.getfixturevalue(request.param)
