import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import IMAGE, ping, route, session

UP = session("r1", "10.0.12.2")


def files_in(folder):
    return {path: (path.stat().st_uid, path.is_file() and path.read_bytes()) for path in folder.rglob("*") if path.name != "report.json"}


def test_containerlab_is_called_safely(standin):
    standin.env["CLAB_DESTROY_ALL"] = "true"
    standin.bgp((1, 2)).nodes["r1"]["exec"] = ["sh -c 'echo >>/etc/frr/frr.conf'"]
    before = files_in(standin.save(UP).folder)
    assert standin.run().status == "passed"
    assert files_in(standin.folder) == before
    deploy, destroy = map(json.loads, Path(standin.env["STANDIN_LOG"]).read_text().splitlines())
    copy = deploy["arguments"][2]
    assert deploy["arguments"] == ["deploy", "--topo", copy] and copy.startswith(standin.env["TMPDIR"])
    assert [word for word in destroy["arguments"] if word != "--keep-mgmt-net"] == ["destroy", "--topo", copy]
    assert destroy["settings"] == {"CLAB_VERSION_CHECK": "disable", "CLAB_LABDIR_BASE": os.path.dirname(copy)}


def test_another_container_runtime_is_refused_before_anything_is_deployed(standin):
    standin.bgp((1, 2)).nodes["r2"]["runtime"] = "podman"
    assert "node 'r2' has 'runtime: podman'" in standin.run(UP).report["error"]
    assert not Path(standin.env["STANDIN_LOG"]).exists()


def test_containers_go_even_if_containerlab_fails_to_destroy_them(standin):
    standin.env["STANDIN_FAIL_DESTROY"] = "broken"
    assert standin.bgp((1, 2)).run(UP).status == "passed"
    assert standin.containers() == []


def test_a_lab_that_the_user_deployed_is_checked_but_never_redeployed_or_destroyed(docker):
    docker.top["name"] = f"users-own-{os.getpid()}"
    docker.bgp((1, 2))
    for node in docker.nodes.values():
        node["binds"] = [f"{docker.folder}/{bind}" for bind in node["binds"]]
    docker.save(UP)

    def containerlab(command):
        subprocess.run(["containerlab", command, "--topo", docker.folder / "lab.clab.yml"], check=True,
                       env={**docker.env, "CLAB_VERSION_CHECK": "disable"})

    try:
        containerlab("deploy")
        containers = docker.containers()
        assert "already up" in docker.finish(docker.begin()).report["error"]
        status, text = docker.call("destroy")
        assert status == 2 and "left alone" in text
        namesake = docker.sibling("namesake").bgp((1, 3))
        namesake.top["name"] = docker.top["name"]
        assert namesake.run(session("r1", "10.0.13.3")).status == "passed"
        result = docker.finish(docker.begin(command="check"))
        assert result.status == "passed" and not result.warnings("files_changed")
        (docker.folder / "r2/frr.conf").touch()
        assert docker.finish(docker.begin(command="check")).warnings("files_changed")[0].startswith("r2/frr.conf may have changed")
        assert docker.containers() == containers
    finally:
        containerlab("destroy")


def test_each_missing_requirement_gets_one_sentence(standin, tmp_path):
    def error_with(**changes):
        lab = standin.sibling("lab")
        lab.env = {**standin.env, **changes}
        return lab.run().report["error"]

    standin.bgp((1, 2)).save(UP)
    refusing = standin.write("../refusing/docker", "#!/bin/sh\necho 'dial unix: permission denied' >&2; exit 1\n", 0o755)
    (tmp_path / "docker").symlink_to(shutil.which("docker"))
    assert error_with(PATH=str(tmp_path)) == "containerlab is not installed; put it on PATH, or use --runtime netns"
    assert error_with(DOCKER_HOST=f"unix://{tmp_path}/none") == "Docker is not running; start it, or use --runtime netns"
    assert error_with(PATH=f"{refusing.parent}:{standin.env['PATH']}").startswith("this user may not use Docker")
    assert error_with(STANDIN_FAIL_DEPLOY="requires root privileges").startswith("containerlab needs root")


def test_auto_never_falls_back_because_docker_is_down(standin, tmp_path):
    lab = standin.bgp((1, 2)).save(UP).sibling("lab")
    lab.runtime, lab.env = "auto", {**standin.env, "DOCKER_HOST": f"unix://{tmp_path}/none"}
    assert "Docker is not running" in lab.run().report["error"]


def test_a_missing_image_is_named(docker):
    docker.bgp((1, 2)).nodes["r2"]["image"] = "netdryrun-test-frr:missing"
    assert "the image netdryrun-test-frr:missing is not on this machine" in docker.run(UP).report["error"]


def test_text_reaches_a_container_as_it_was_written(docker):
    docker.host("h", """sh -c 'test "$$TEXT" = "$$(cat /expected)"'""", image=IMAGE, binds=["expected:/expected"],
                env={"TEXT": '$$HOME {"a": \\ no\n# {${NOTHING:-}{ é'})
    docker.write("expected", '$HOME {"a": \\ no\n# {{ é')
    assert docker.run(ping("h", "127.0.0.1", count=1)).status == "passed"


def test_a_template_is_rendered_by_containerlab(containerlab):
    containerlab.bgp((1, 2)).save(UP)
    topology = containerlab.folder / "lab.clab.yml"
    topology.write_text(topology.read_text().replace(IMAGE, "{{ .image }}"))
    containerlab.nodes.clear()  # So that the topology is not written again.
    containerlab.write("lab.clab_vars.yml", f"image: {IMAGE}\n")
    result = containerlab.run()
    assert result.status == "passed" and "lab.clab_vars.yml" in result.report["tested"]["files"]


def test_the_management_default_is_removed(containerlab):
    network = f"netdryrun-test-{os.getpid()}"
    subprocess.run(["docker", "network", "create", "--internal", network], check=True)
    try:
        del containerlab.defaults["network-mode"]
        containerlab.top["mgmt"] = {"network": network}
        containerlab.bgp((1, 2)).configure_bgp(2, "neighbor 10.0.12.1 default-originate", family="ipv4")
        containerlab.nodes["r1"]["exec"] = ["ip route replace default dev eth0"]
        assert containerlab.run(route("r1", "0.0.0.0/0", protocol="bgp")).status == "passed"
    finally:
        subprocess.run(["docker", "network", "rm", network], check=True)
