"""Packs this machine's programs, from Debian's packages, as small images in the form of `docker save`."""

import hashlib
import io
import json
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Link:
    target: str


# By path: a file of this machine's, a text, a link, or a header alone. A path that ends in a slash is a folder.
Layer = dict[str, Path | str | Link | tarfile.TarInfo]

DOCKER_START = """#!/bin/bash
log_success_msg() { echo "$*"; }
log_warning_msg() { echo "$*" >&2; }
log_failure_msg() { echo "$*" >&2; }
. /usr/lib/frr/frrcommon.sh
/usr/lib/frr/watchfrr $(daemon_list)
"""


def packed(files: Iterable[tuple[str, Path | str | bytes | Link | tarfile.TarInfo]]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path, content in files:
            header, data = tarfile.TarInfo(), b""
            header.mode = 0o755
            if isinstance(content, tarfile.TarInfo):
                header = content
            elif isinstance(content, Link):
                header.type, header.linkname = tarfile.SYMTYPE, content.target
            elif path.endswith("/"):
                header.type = tarfile.DIRTYPE
            else:
                data = content.read_bytes() if isinstance(content, Path) else content.encode() if isinstance(content, str) else content
            header.name, header.size = path.lstrip("/"), len(data)
            archive.addfile(header, io.BytesIO(data))
    return buffer.getvalue()


def write_image(file: Path, name: str, layers: list[Layer], **config: object) -> Path:
    blobs = [packed(layer.items()) for layer in layers]
    hashes = [hashlib.sha256(blob).hexdigest() for blob in blobs]
    about = json.dumps({"os": "linux", "architecture": subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip(),
                        "config": config, "rootfs": {"type": "layers", "diff_ids": [f"sha256:{each}" for each in hashes]}})
    manifest = [{"Config": "config.json", "RepoTags": [name] if name else None, "Layers": [f"{each}.tar" for each in hashes]}]
    file.write_bytes(packed([("manifest.json", json.dumps(manifest)), ("config.json", about),
                             *((f"{each}.tar", blob) for each, blob in zip(hashes, blobs))]))
    return file


def programs(*names: str) -> Layer:
    """Each with its libraries."""
    paths = [shutil.which(name, path="/usr/bin:/usr/sbin") or name for name in names]
    listing = subprocess.run(["ldd", *paths], text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout
    return {path: Path(path) for path in [*paths, *re.findall(r"(/\S+) \(0x", listing)]}


def busybox() -> Layer:
    applets = subprocess.check_output(["busybox", "--list"], text=True).split()
    return {**programs("busybox"), **{f"/bin/{name}": Link("/usr/bin/busybox") for name in applets},
            "/tmp/": "", "/run/": "", "/var/run": Link("/run"), "/etc/passwd": "root:x:0:0::/root:/bin/sh\n"}


def frr_image(file: Path, name: str) -> Path:
    """It starts as FRR's own images do, and its daemons have an account of their own."""
    parts = [f"/usr/lib/frr/{part}" for part in "zebra mgmtd staticd bgpd ospfd bfdd watchfrr watchfrr.sh frrcommon.sh".split()]
    permit = next(Path("/lib").glob("*/security/pam_permit.so"))
    layer: Layer = {
        **programs(*(part for part in parts if Path(part).exists()), "vtysh", "bash", "ip", str(permit)),
        "/bin/bash": Link("/usr/bin/bash"), "/usr/lib/frr/docker-start": DOCKER_START, "/run/frr/": "", "/var/lib/frr/": "", "/var/tmp/": "",
        "/etc/frr/daemons": "", "/etc/pam.d/frr": "auth sufficient pam_permit.so\naccount sufficient pam_permit.so\n",
        "/etc/passwd": "root:x:0:0::/root:/bin/sh\nfrr:x:100:101::/run/frr:/bin/false\n", "/etc/group": "root:x:0:\nfrr:x:101:\nfrrvty:x:102:frr\n"}
    return write_image(file, name, [busybox(), layer], Cmd=["/usr/lib/frr/docker-start"])
