"""Builds labs in a temporary folder, runs the real program on them, and checks what holds for every run."""

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
STANDINS = Path(__file__).parent / "standins"
PROGRAM = os.environ.get("NETDRYRUN", str(ROOT / "build/netdryrun"))
IMAGE = "netdryrun-test-frr:10-busybox"
EXIT_OF = {"passed": 0, "failed": 1, "error": 2, "inconclusive": 3}

# The timer rules are tested on a fake clock. These tests are about what real routers say.
QUICK = ["--settle", "1", "--hold", "1", "--interval", "1"]
# For tests that step in while a run is under way.
REAL_CLOCK = ["--clock", "real"]


def host_has_frr_10():
    return "version 10." in subprocess.check_output(["/usr/lib/frr/zebra", "--version"], text=True)


def validate(document, schema_name):
    schemas = {path.name: json.loads(path.read_text()) for path in (ROOT / "schemas").glob("*.json")}
    schema = schemas[schema_name]
    jsonschema.Draft202012Validator.check_schema(schema)
    by_id = {each["$id"]: each for each in schemas.values()}
    if hasattr(jsonschema.validators, "SPECIFICATIONS"):  # Debian 13's jsonschema, whose RefResolver loses its scope.
        import referencing

        lookup = {"registry": referencing.Registry().with_contents(by_id.items())}
    else:
        lookup = {"resolver": jsonschema.RefResolver.from_schema(schema, store=by_id)}
    jsonschema.Draft202012Validator(schema, **lookup).validate(document)
    return document


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def session(node, neighbor, **keys):
    return {"type": "bgp_session", "node": node, "neighbor": neighbor, **keys}


def prefixes(node, neighbor, **keys):
    return {"type": "bgp_prefixes", "node": node, "neighbor": neighbor, **keys}


def route(node, prefix, **keys):
    return {"type": "route", "node": node, "prefix": prefix, **keys}


def bgp_route(node, prefix, **keys):
    return {"type": "bgp_route", "node": node, "prefix": prefix, **keys}


def ping(node, target, **keys):
    return {"type": "ping", "node": node, "target": target, **keys}


@dataclass
class Result:
    output: str
    report: dict

    @property
    def status(self):
        return self.report["status"]

    @property
    def verdicts(self):
        return [("pass: " if check["passed"] else "fail: ") + check["detail"] for check in self.report["checks"]]

    @property
    def warns_about_the_lab(self):
        """A repeated start of FRR says only how busy the machine was."""
        return self.report["warnings"]["count"] > len(self.warnings("frr_restarted"))

    def warnings(self, code):
        return [warning["text"] for warning in self.report["warnings"]["items"] if warning["code"] == code]


class Lab:
    """Router N is rN in AS 6500N, and announces 192.168.N.0/24. Its link to rM is toM, on 10.0.NM.0/24."""

    def __init__(self, folder, runtime, env, name):
        self.folder, self.runtime, self.env = folder, runtime, env
        folder.mkdir(parents=True, exist_ok=True)
        self.nodes, self.links, self.configs = {}, [], {}
        self.defaults = {"kind": "linux", "image": IMAGE, "network-mode": "none", "image-pull-policy": "never",
                         "privileged": False, "cap-add": ["NET_ADMIN", "NET_RAW", "SYS_ADMIN"]}
        self.top = {"name": name, "mgmt": {"skip-when-unused": True}}

    def sibling(self, name):
        return Lab(self.folder.parent / name, self.runtime, self.env, self.top["name"])

    def write(self, name, text, mode=0o644):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(mode)
        return path

    def router(self, name, config, daemons="bgpd=yes\n", **keys):
        self.write(f"{name}/daemons", daemons)
        self.configs[name] = config
        self.nodes[name] = {"binds": [f"{name}/daemons:/etc/frr/daemons", f"{name}/frr.conf:/etc/frr/frr.conf"], **keys}

    def host(self, name, *exec_lines, **keys):
        self.nodes[name] = {"image": "plain-host", "exec": list(exec_lines), **keys}

    def link(self, a, b, **keys):
        self.links.append({"endpoints": [a, b], **keys})

    def bgp(self, *pairs):
        for n in sorted({n for pair in pairs for n in pair}):
            self.router(f"r{n}", f"interface lo\n ip address 192.168.{n}.1/24\nexit\n"
                                 f"router bgp 6500{n}\n bgp router-id 192.168.{n}.1\n no bgp ebgp-requires-policy\n"
                                 f" address-family ipv4 unicast\n  network 192.168.{n}.0/24\n exit-address-family\nexit\n")
        for a, b in pairs:
            self.link(f"r{a}:to{b}", f"r{b}:to{a}")
            for own, peer in (a, b), (b, a):
                self.configure(own, f"interface to{peer}\n ip address 10.0.{a}{b}.{own}/24")
                self.configure_bgp(own, f"neighbor 10.0.{a}{b}.{peer} remote-as 6500{peer}")
        return self

    def configure(self, n, text):
        self.configs[f"r{n}"] += text + "\n"

    def configure_bgp(self, n, *lines, family=None):
        if family:
            lines = (f"address-family {family} unicast", *lines, "exit-address-family")
        self.configure(n, "\n ".join((f"router bgp 6500{n}", *lines)) + "\nexit")

    def replace_program(self, node, name, script):
        self.write(f"{node}/{name}", "#!/bin/sh\n" + script + "\n", 0o755)
        self.nodes[node].setdefault("binds", []).append(f"{node}/{name}:/usr/local/sbin/{name}")

    def save(self, *checks, **top):
        for name, config in self.configs.items():
            self.write(f"{name}/frr.conf", config)
        if self.nodes:
            body = {"defaults": self.defaults, "nodes": self.nodes, "links": self.links}
            self.write("lab.clab.yml", yaml.safe_dump({**self.top, "topology": body}))
        if checks:
            self.write("netdryrun.yml", yaml.safe_dump({"lab": "lab.clab.yml", "timeout": 90, "checks": list(checks), **top}))
        return self

    def copy_example(self, name):
        shutil.copytree(ROOT / "topologies" / name, self.folder, dirs_exist_ok=True)
        document = yaml.safe_load((self.folder / "topology.clab.yml").read_text())
        document["topology"]["defaults"].update(self.defaults)
        self.write("topology.clab.yml", yaml.safe_dump({**document, **self.top}))
        return self

    def start(self, *arguments, program=(PROGRAM,)):
        return subprocess.Popen([*program, *map(str, arguments)], cwd=self.folder, env=self.env, text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def call(self, *arguments, **keys):
        process = self.start(*arguments, **keys)
        output = process.communicate(timeout=900)[0]
        return process.returncode, output

    def begin(self, *options, command="run", timers=QUICK, **keys):
        return self.start(command, "--runtime", self.runtime, "--json", "report.json", *timers, *options, **keys)

    def finish(self, process, exit_status=None):
        output = process.communicate(timeout=900)[0]
        print(output)
        report = validate(json.loads((self.folder / "report.json").read_text()), "report-v1.json")
        assert process.returncode == (exit_status or EXIT_OF[report["status"]])
        assert "\x1b" not in output
        return Result(output, report)

    def run(self, *checks, options=(), **keys):
        self.save(*checks)
        return self.finish(self.begin(*options, **keys))

    def keep(self, *checks):
        assert self.run(*checks, options=["--keep"]).status == "passed"

    def check(self, *checks, options=()):
        return self.run(*checks, options=options, command="check")

    def exec(self, node, *command):
        status, output = self.call("exec", "--runtime", self.runtime, ".", node, "--", *command)
        assert status == 0, output
        return output

    def processes(self, among=()):
        """Those started for this test, which all inherit its TMPDIR."""
        marker = f"TMPDIR={self.env['TMPDIR']}\0".encode()
        found = []
        for entry in [Path(f"/proc/{pid}") for pid in among] or Path("/proc").glob("[0-9]*"):
            try:
                if marker in (entry / "environ").read_bytes():
                    found.append(int(entry.name))
            except OSError:
                pass
        return found

    def containers(self):
        listing = subprocess.check_output(["docker", "ps", "-a", "--format", '{{.ID}} {{.Label "clab-topo-file"}}'], text=True)
        return [line.split()[0] for line in listing.splitlines() if f"{self.folder.parent}/" in line]


def read_until(process, text):
    while text not in (line := process.stdout.readline()):
        assert line, f"the run ended before it printed '{text}'"
