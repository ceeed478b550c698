"""Nodes that run their own image under netns, and the cache. Every image is made here, from Debian's packages."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
from conftest import has_image
from harness import IMAGE, PROGRAM, QUICK, ROOT, Lab, ping, read_until, session, wait_for
from test_reports import act

sys.path.append(str(ROOT / "tools"))
from imagegen import Link, busybox, frr_image, write_image

TINY = "tiny:1"


def command(node, line, contains="true"):
    return {"type": "command", "node": node, "run": f"{line} && echo true", "contains": contains}


def load(lab, *layers, name=TINY, **config):
    status, output = lab.call("pull", "--load", write_image(lab.folder / "image.tar", name, list(layers), **config))
    assert status == 0, output


def listed(lab):
    return {line.split()[0]: line.split()[1] for line in lab.call("images")[1].splitlines()[:-1]}


def cache_of(lab):
    return Path(lab.env["XDG_CACHE_HOME"], "netdryrun/images")


def files_in_cache(lab):
    return [path for path in cache_of(lab).rglob("*") if not path.is_dir()]


class Registry:
    """Debian's docker-registry, on loopback."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = f"127.0.0.1:{free.getsockname()[1]}"
        self.folder, self.log = folder, folder / "registry.log"
        (folder / "registry.yml").write_text(json.dumps({
            "version": "0.1", "http": {"addr": self.address}, "storage": {"filesystem": {"rootdirectory": str(folder / "store")}}}))
        with self.log.open("w") as log:
            self.process = subprocess.Popen(["docker-registry", "serve", folder / "registry.yml"], stdout=log, stderr=log)
        wait_for(lambda: "listening on" in self.log.read_text())

    def push(self, tag, *layers):
        archive, digest = write_image(self.folder / "pushed.tar", "", list(layers)), self.folder / "digest"
        subprocess.run(["skopeo", "copy", "--quiet", "--dest-tls-verify=false", "--digestfile", digest, f"docker-archive:{archive}",
                        f"docker://{self.address}/{tag}"], check=True)
        return digest.read_text()

    def largest_blob(self):
        return max((self.folder / "store").rglob("data"), key=lambda path: path.stat().st_size)


@pytest.fixture
def registry(tmp_path):
    server = Registry(tmp_path)
    yield server
    server.process.kill()
    server.process.wait()


def test_a_pull_follows_the_tag_and_a_run_never_downloads(netns, registry):
    name, first = f"{registry.address}/tiny:1", registry.push("tiny:1", busybox(), {"/release": "first"})
    netns.host("h1", image=name)
    check = command("h1", "cat /release", contains="first")
    missing = netns.run(check, options=["--images", "own"])
    assert missing.status == "error" and "netdryrun pull netdryrun.yml" in missing.report["error"]

    pulls = [netns.start("pull") for _ in range(2)]
    assert all(first in pull.communicate()[0] and pull.returncode == 0 for pull in pulls)
    second = registry.push("tiny:1", {"/release": "second"})
    result = netns.run(check, options=["--keep"])
    assert result.status == "passed" and result.report["environment"]["nodes"]["h1"]["digest"] == first

    assert netns.call("images", "--clear")[0] == 2 and listed(netns) == {name: first}
    assert "pulled:" in netns.call("pull")[1] and "up to date:" in netns.call("pull")[1] and listed(netns) == {name: second}
    assert netns.check(check).report["environment"]["nodes"]["h1"]["digest"] == first
    assert netns.exec("h1", "cat", "/release") == "first"
    assert netns.check(check, options=["--images", "host"]).status == "error"
    netns.call("destroy", "--runtime", "netns")
    assert netns.call("images", "--clear")[0] == 0 and files_in_cache(netns) == []


def test_a_broken_or_interrupted_pull_leaves_nothing(netns, registry):
    digest = registry.push("tiny:1", {"/noise": os.urandom(4000).hex()})
    netns.host("h1", image=f"{registry.address}/tiny:other@{digest}")
    netns.save()
    blob = registry.largest_blob()
    whole = blob.read_bytes()
    blob.write_bytes(whole[:-9] + b"x" * 9)
    status, output = netns.call("pull")
    assert status == 2 and "not pulled" in output and files_in_cache(netns) == []

    blob.write_bytes(whole)
    registry.process.send_signal(signal.SIGSTOP)
    pull = netns.start("pull")
    read_until(pull, "fetching")
    pull.terminate()
    pull.communicate()
    assert pull.returncode == 128 + signal.SIGTERM and list((cache_of(netns) / "drafts").iterdir()) == []

    registry.process.send_signal(signal.SIGCONT)
    netns.host("h2", image=f"{registry.address}/absent:1")
    netns.save()
    assert netns.call("pull")[0] == 2 and listed(netns) == {f"{registry.address}/tiny@{digest}": digest}


def test_the_action_pulls_what_both_revisions_use(netns, registry):
    names = [f"{registry.address}/tiny:{version}" for version in (1, 2)]
    for name in names:
        registry.push(name.split("/")[1], {"/release": name})
        subprocess.run("[ -e lab.clab.yml ] && git init -q && git add lab.clab.yml && git -c user.name=a -c user.email=a@b commit -qm a",
                       shell=True, cwd=netns.folder)
        netns.host("h1", image=name)
        netns.save()
    act(netns, f'[ "$1" = pull ] && exec {PROGRAM} "$@"; echo "$@" >ran', base="HEAD", images="own")
    assert list(listed(netns)) == names and "--images=own" in (netns.folder / "ran").read_text()


def test_an_image_cannot_write_outside_the_cache(netns, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "kept").write_text("as it was")
    hard_link, locked = tarfile.TarInfo(), tarfile.TarInfo()
    hard_link.type, hard_link.linkname = tarfile.LNKTYPE, "../" * 20 + f"{outside}/kept"
    locked.mode = 0o4000
    for layers in ([{"../" * 20 + f"{outside}/new": "x"}], [{"/out": Link(str(outside))}, {"/out/kept": "x", "/out/.wh.kept": ""}],
                   [{"/same": hard_link}, {"/same": "x"}]):
        netns.call("pull", "--load", write_image(tmp_path / "odd.tar", "odd:1", layers))
    # Nor can the links that a node's start meets.
    load(netns, busybox(), {"/locked": locked, "/dev": Link(str(outside)), "/.host": Link(str(outside)), "/var/log": Link(f"/.host/old{outside}")})
    assert [path.stat().st_mode & 0o7400 for path in cache_of(netns).glob("*/root/locked")] == [0o400]
    netns.host("h1", image=TINY)
    netns.run(command("h1", "true"))
    assert {path.name: (path.read_text(), path.stat().st_nlink) for path in outside.iterdir()} == {"kept": ("as it was", 1)}


def test_archives_of_each_kind(netns):
    write_image(netns.folder / "nameless.tar", "", [{"/a": "a"}])
    subprocess.run("skopeo copy -q --dest-compress-format zstd docker-archive:nameless.tar oci-archive:oci.tar:team/oci:2 && gzip -k nameless.tar && mv oci.tar a:b.tar &&"
                   "head -c 3000 nameless.tar >cut.tar && echo text >text", shell=True, cwd=netns.folder, check=True)
    for file, complaint in ("nameless.tar", "--as"), ("cut.tar", "not pulled"), ("text", "not a whole archive"), ("absent", "no such file"):
        status, output = netns.call("pull", "--load", file, *["--as", "cut"] * (file == "cut.tar"))
        assert status == 2 and complaint in output
    assert netns.call("pull", "--load", "a:b.tar")[0] == netns.call("pull", "--load", "nameless.tar.gz", "--as", "named")[0] == 0
    assert list(listed(netns)) == ["named:latest", "team/oci:2"]


def test_a_node_runs_as_its_image_says_on_a_layer_of_its_own(netns):
    note = '#!/bin/sh\necho "$0 $* in $PWD with $A $B" >/started; chown 7:7 /started; exec sleep 100000'
    load(netns, {**busybox(), "/gone": "", "/data/old": ""}, {"/.wh.gone": "", "/entry": note, "/other": note},
         Entrypoint=["/entry"], Cmd=["usual"], Env=["A=image", "B=image"], WorkingDir="/work")
    netns.write("data/new", "")
    netns.host("h1", "ip address add 10.0.0.1/24 dev eth1", "rm /bin/yes", image=TINY, env={"B": "node"}, binds=["data:/data"])
    netns.host("h2", "ip address add 10.0.0.2/24 dev eth1", image=TINY, cmd="given")
    netns.host("h3", image=TINY, entrypoint="/other")
    netns.host("h4")
    netns.link("h1:eth1", "h2:eth1")
    result = netns.run(command("h1", "cat /started", contains="/entry usual in /work with image node"),
                       command("h2", "cat /started", contains="/entry given in /work with image image"),
                       command("h3", "cat /started", contains="/other  in"),
                       command("h1", "test ! -e /gone -a ! -e /data/old -a -e /data/new -a ! -e /bin/yes"),
                       command("h2", "test -e /data/old -a -e /bin/yes"), command("h4", "test ! -e /entry"),
                       ping("h1", "10.0.0.2"), {"type": "connect", "node": "h1", "target": "10.0.0.2", "port": 80},
                       options=["--clock", "lab", "--markdown", "report.md"])
    assert result.status == "passed" and f"{listed(netns)[TINY]}` on `h1, h2, h3`" in (netns.folder / "report.md").read_text()
    assert ["digest" in node for node in result.report["environment"]["nodes"].values()] == [True, True, True, False]
    assert list(cache_of(netns).glob("*/root/started")) == []

    netns.nodes, netns.links = {"h1": {"image": TINY, "entrypoint": "sh -c 'echo no licence; exit 3'"}}, []
    assert "no licence" in netns.run(command("h1", "true")).report["error"]
    netns.nodes["h1"]["entrypoint"] = "absent"
    assert "absent: No such file" in netns.run(command("h1", "true")).report["error"]
    del netns.nodes["h1"]["entrypoint"]
    assert netns.run(command("h1", "test ! -e /entry"), options=["--images", "host"]).status == "passed"


def test_an_image_with_nothing_but_musl_follows_the_lab_clock(netns, tmp_path):
    subprocess.run(["musl-gcc", Path(__file__).with_name("waits.c"), "-o", tmp_path / "waits"], check=True)
    loader = next(Path("/lib").glob("ld-musl-*.so.1"))
    load(netns, {"/waits": tmp_path / "waits", str(loader): loader})
    netns.host("h1", "/waits 200 clock_nanosleep 0.1", image=TINY)
    netns.host("h2")
    result = netns.run(command("h2", "true"), options=["--clock", "lab", "--soak", "0"])
    assert result.status == "passed" and result.report["duration_s"] > 200


@pytest.fixture
def as_nobody(netns):
    """A lab of a user without privileges, where the tests run as root."""
    if os.geteuid() != 0:
        yield netns
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(PROGRAM, folder / "netdryrun")
        lab = Lab(folder / "lab", "netns", {"PATH": "/usr/bin:/bin", "HOME": name}, "test")
        for path in folder, lab.folder:
            os.chown(path, 65534, 65534)
        start = lab.start
        lab.start = lambda *arguments: start(*arguments, program=["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", folder / "netdryrun"])
        yield lab


def test_frr_starts_by_itself_in_its_image_without_root(as_nobody):
    lab = as_nobody.bgp((1, 2))
    lab.defaults["image"], lab.nodes["r2"]["image"] = "frr:own", "frr:1.2"
    assert lab.call("pull", "--load", frr_image(lab.folder / "image.tar", "frr:own"))[0] == 0
    checks = session("r1", "10.0.12.2"), ping("r1", "192.168.2.1", source="192.168.1.1")
    result = lab.run(*checks, options=["--clock", "lab", "--soak", "0"])
    assert result.status == "passed" and result.report["environment"]["nodes"]["r1"]["digest"] == listed(lab)["frr:own"]
    [warning] = result.warnings("frr_version")
    assert warning.startswith("r2 ran on this machine's FRR") and "'netdryrun pull netdryrun.yml'" in warning

    lab.configure_bgp(1, "neighbor 10.0.12.2 no-such-thing")
    [error] = lab.run(*checks).report["boot_errors"]
    assert error["node"] == "r1" and "no-such-thing" in json.dumps(error)


@pytest.mark.long
def test_compare_shows_an_upgrade_and_only_what_it_changes(as_nobody):
    if not has_image():
        pytest.skip("needs Docker and the image from tools/make-test-image")
    lab, folder = as_nobody, as_nobody.folder
    with open(folder / "new.tar", "wb") as archive:
        subprocess.run(["docker", "save", IMAGE], stdout=archive, check=True)
    for archive in frr_image(folder / "old.tar", "frr:old"), "new.tar":
        assert lab.call("pull", "--load", archive)[0] == 0

    def compare(new_image, *lines, images="own"):
        for name, image in ("before", "frr:old"), ("after", new_image):
            side = lab.sibling(f"lab/{name}").bgp((1, 2), (2, 3))
            side.defaults["image"] = image
            side.configure_bgp(3, *lines * (name == "after"), family="ipv4")
            side.save()
        lab.call("compare", "before", "after", "--runtime", "netns", "--images", images, "--json", "report.json", "--boots", "2", *QUICK)
        return json.loads((folder / "report.json").read_text())

    same = compare(IMAGE)
    assert (same["status"], same["differences"], same["notes"]) == ("passed", [], [])
    assert same["after"]["environment"]["nodes"]["r1"]["software"].startswith("FRR 10.")
    changed = compare(IMAGE, "no network 192.168.3.0/24")
    assert changed["status"] == "failed" and {each["prefix"] for each in changed["differences"]} == {"192.168.3.0/24"}
    assert "image_not_tested" in json.dumps(compare("frr:never-pulled", images="auto")["warnings"])
