"""Generates eBGP labs of any size, with checks that they pass."""

import json
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

Check = dict[str, object]
NETWORKS_PER_ROUTER = 2


@dataclass
class Fabric:
    """Router n is in AS 64512+n and announces 10.n.0.0/24 and 10.n.1.0/24. Link k is 172.16.0.2k/31."""

    size: int
    links: list[tuple[int, int]]
    with_igp: bool = False  # OSPF, with BFD, on every link.

    @property
    def routers(self) -> list[str]:
        return [f"r{n}" for n in range(self.size)]

    def neighbors(self, n: int) -> list[tuple[int, str, str]]:
        """Each neighbor, with this router's address on the link and the neighbor's."""
        def address(k: int, side: int) -> str:
            return f"172.16.{k // 128}.{k % 128 * 2 + side}"

        return [(link[1 - side], address(k, side), address(k, 1 - side))
                for k, link in enumerate(self.links) for side in (0, 1) if link[side] == n]

    def config(self, n: int) -> str:
        lines = ["interface lo", *(f" ip address 10.{n}.{i}.1/24" for i in range(NETWORKS_PER_ROUTER))]
        for peer, own, _ in self.neighbors(n):
            lines += [f"interface to{peer}", f" ip address {own}/31"]
            lines += [" ip ospf area 0", " ip ospf network point-to-point", " ip ospf bfd"] * self.with_igp
        lines += ["router ospf"] * self.with_igp
        lines += [f"router bgp {64512 + n}", f" bgp router-id 10.{n}.0.1", " no bgp ebgp-requires-policy"]
        lines += [f" neighbor {theirs} remote-as {64512 + peer}" for peer, _, theirs in self.neighbors(n)]
        lines += [" address-family ipv4 unicast", *(f"  network 10.{n}.{i}.0/24" for i in range(NETWORKS_PER_ROUTER))]
        return "\n".join(lines) + "\n"

    def checks(self, total: int, guards: bool = True) -> list[Check]:
        """Spread evenly over the routers. Of every ten, one is a session, one a guard, and eight are routes."""
        def nth(i: int) -> Check:
            n, turn = i % self.size, i // self.size
            kind = (turn + n) % 10
            if kind == 0:
                neighbors = self.neighbors(n)
                return {"type": "bgp_session", "node": f"r{n}", "neighbor": neighbors[turn // 10 % len(neighbors)][2]}
            if kind == 1 and guards:
                return {"type": "route", "node": f"r{n}", "prefix": f"198.18.{turn}.0/24", "present": False}
            other, network = (n + 1 + turn % (self.size - 1)) % self.size, turn // (self.size - 1) % NETWORKS_PER_ROUTER
            return {"type": "route", "node": f"r{n}", "prefix": f"10.{other}.{network}.0/24", "protocol": "bgp"}

        return list(islice(map(nth, count()), total))

    def pings(self, total: int, guards: bool = True) -> list[Check]:
        """Of every ten, one is a guard that waits in vain for its replies."""
        def nth(i: int) -> Check:
            n = i % self.size
            other = (n + 1 + i // self.size % (self.size - 1)) % self.size
            check: Check = {"type": "ping", "node": f"r{n}", "source": f"10.{n}.0.1", "target": f"10.{other}.0.1"}
            return {**check, "source": self.neighbors(n)[0][1], "target": f"10.{(n + self.size // 2) % self.size}.1.{i // self.size + 1}",
                    "expect": "failure"} if guards and (i // self.size + n) % 10 == 0 else check

        return [nth(i) for i in range(total)]

    def write(self, folder: Path, image: str, checks: list[Check], more: dict[str, object]) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "daemons").write_text("bgpd=yes\n" + "ospfd=yes\nbfdd=yes\n" * self.with_igp)
        for n in range(self.size):
            (folder / f"r{n}.conf").write_text(self.config(n))
        defaults = {"kind": "linux", "image": image, "image-pull-policy": "never", "network-mode": "none",
                    "privileged": False, "cap-add": ["NET_ADMIN", "NET_RAW", "SYS_ADMIN"],
                    "binds": ["daemons:/etc/frr/daemons", "__clabNodeName__.conf:/etc/frr/frr.conf"]}
        topology = {"defaults": defaults, "nodes": dict.fromkeys(self.routers),
                    "links": [{"endpoints": [f"r{a}:to{b}", f"r{b}:to{a}"]} for a, b in self.links]}
        (folder / "lab.clab.yml").write_text(json.dumps({"name": "benchmark", "mgmt": {"skip-when-unused": True}, "topology": topology}))
        if checks:
            lines = ["lab: lab.clab.yml", *(f"{key}: {json.dumps(value)}" for key, value in more.items()), "checks:"]
            (folder / "netdryrun.yml").write_text("\n".join(lines + [f"  - {json.dumps(check)}" for check in checks]) + "\n")
        return folder


def blackhole_script(blocks: list[str]) -> str:
    """Adds kernel routes a thousand at a time: zebra can miss part of a larger burst."""
    return "".join("ip -batch - <<END\n" + "".join(f"route add blackhole {block}\n" for block in blocks[start:start + 1000]) + "END\nsleep 0.1\n"
                   for start in range(0, len(blocks), 1000))


def ring(size: int, chords: list[tuple[int, int]] | None = None) -> Fabric:
    return Fabric(size, [(n, (n + 1) % size) for n in range(size)] + (chords or []))


def clos(spines: int, leaves: int) -> Fabric:
    return Fabric(spines + leaves, [(spine, spines + leaf) for spine in range(spines) for leaf in range(leaves)])
