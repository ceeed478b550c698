"""Stand-ins for vendors' command lines. Each answers only the commands that it has a capture for, and fails on any other.

The captures come from several routers, so some have an address replaced to make one router of them."""

import json
import shlex
from dataclasses import dataclass, field

from harness import SHARED

CAPTURES = SHARED / "captures"


def capture(name, *changes):
    text = (CAPTURES / name).read_text()
    for old, new in changes:
        assert old in text, f"{name} has no {old}"
        text = text.replace(old, new)
    return text


@dataclass
class Vendor:
    kind: str
    program: str
    options: str
    booting: str  # What its first answer is.
    answers: dict
    daemons: list = field(default_factory=list)

    def add_to(self, lab, name, **keys):
        cases = []
        for number, (command, text) in enumerate(self.answers.items()):
            lab.write(f"{name}/answers/{number}", text)
            cases.append(f"{shlex.quote(self.options + ' ' + command)}) exec cat /answers/{number} ;;")
        lab.write(f"{name}/answers/booting", self.booting)
        for daemon in self.daemons:
            lab.write(f"{name}/answers/{daemon}", "#!/bin/sh\nwhile sleep 1000; do :; done\n", 0o755)
        lab.write(f"{name}/answers/start", "".join(f"/answers/{daemon} &\n" for daemon in self.daemons) + "exec sleep infinity\n")
        lab.nodes[name] = {"kind": self.kind, "cmd": "sh /answers/start", "binds": [f"{name}/answers:/answers"], **keys}
        lab.replace_program(name, self.program, "\n".join([
            "mkdir /booted 2>/dev/null && exec cat /answers/booting", 'case "$*" in', *cases, "esac", 'echo "no capture for: $*" >&2; exit 1']))
        return lab


def eos(*changes, ospf="isis_not_configured.json", startup="startup_errors_none.txt"):
    """10.0.1.1 sends four prefixes, of which 10.100.0.0/24 is a route. The changes are to its BGP table."""
    peer = "10.0.200.2", "10.0.1.1"
    routes = capture("eos/route_longest_match.json", peer, ("192.168.20.0", "10.100.0.0"))
    no_routes = capture("eos/route_absent_vrf.json", ("blue", "default"))
    table = capture("eos/bgp_table_losers.json", *changes)
    shows = {
        "version": capture("eos/version.json"),
        "vrf": capture("eos/vrfs.json"),
        "ip bgp summary vrf all": capture("eos/summary_addpath.json", peer),
        "ipv6 bgp summary vrf all": capture("eos/neighbors_unnumbered_empty.json", ('"peerList": []', '"peers": {}')),
        "ip bgp neighbors vrf all": capture("eos/neighbor_addpath.json", peer),
        "ip bgp vrf all": table,
        "ip bgp 10.100.0.0/24 vrf default": capture("eos/bgp_prefix_communities.json", ("192.168.30.0", "10.100.0.0"), ("10.3.3.2", peer[1])),
        "ip bgp 0.0.0.0/0 vrf default": capture("eos/bgp_prefix_absent.json"),
        "ip route vrf all": routes,
        "ip route vrf default 10.100.0.0/24": routes,
        "ip route vrf default 10.100.0.1/32": routes,
        "ip route vrf default 0.0.0.0/0": no_routes,
        "ip route vrf RED 0.0.0.0/0": capture("eos/route_routing_disabled.json"),
        "rib route ip vrf default 0.0.0.0/0": capture("eos/rib_static_beats_bgp.json"),
        "ip ospf neighbor detail vrf all": capture("eos/" + ospf),
        "isis neighbors vrf all": capture("eos/isis_not_configured.json"),
        "bfd peers": capture("eos/bfd_peers.json"),
    }
    return Vendor("ceos", "Cli", "-p 15 -c", "Cannot connect to ConfigAgent\n", {
        **{f"show {what} | json": text for what, text in shows.items()},
        "show startup-config errors": capture("eos/" + startup),
        "ping vrf default 10.100.0.1 repeat 5": capture("eos/ping_ok.txt")}, ["Bgp"])


def junos(*changes):
    """10.0.12.0 sends four prefixes, and 10.100.2.0/24 is a BGP route in CUSTOMERS. The changes are to its BGP paths."""
    lookup = "route {} exact table {} all extensive".format
    shows = {
        "version": capture("junos/version.json"),
        "route instance": capture("junos/instances.json"),
        "bgp neighbor": capture("junos/neighbors_filtered.json", ('"106"', '"4"')),
        "route": capture("junos/routes_all_tables.json", ('"LDP"', '"Static"')),
        "route protocol bgp detail": capture("junos/bgp_paths_communities.json", *changes),
        lookup("10.100.2.0/24", "CUSTOMERS.inet.0"): capture("junos/route_ibgp_repeated_key.json", ("10.51.0.0", "10.100.2.0"), ('"inet.0"', '"CUSTOMERS.inet.0"')),
        lookup("10.30.0.0/24", "inet.0"): capture("junos/route_hidden_policy.json"),
        lookup("0.0.0.0/0", "inet.0"): capture("junos/route_hidden_not_shown.json"),
        lookup("0.0.0.0/0", "CUSTOMERS.inet.0"): capture("junos/route_hidden_not_shown.json", ('"inet.0"', '"CUSTOMERS.inet.0"')),
        lookup("0.0.0.0/0", "NOPE.inet.0"): capture("junos/error_no_table.json"),
        "ospf neighbor instance all detail": capture("junos/error_ospf_not_running.json"),
        "bfd session detail": capture("junos/bfd_up_and_down.json", ('"Up"', '"Down"')),
    }
    return Vendor("crpd", "cli", "-c", capture("junos/error_booting.txt"),
                  {f"show {what} | display json": text for what, text in shows.items()}, ["rpd"])


def srlinux(*changes):
    """10.0.100.2 sends 192.168.20.0/24. The changes are to its attributes.

    The answers about all instances, all attribute sets and next hops have no capture of their own. They are other captures'
    entries, JSON-RPC's among them, in the lists that the YANG model has for them."""
    def in_default(**members):
        return json.dumps({"network-instance": [{**members, "name": "default"}]})

    by_rpc = capture("srlinux/jsonrpc_routes.json", ("1.0.4.0/24", "192.168.20.0/24"), ("srl_nokia-ip-route-tables:", ""), ("srl_nokia-common:", ""))
    table = json.loads(by_rpc)[0]["srl_nokia-network-instance:network-instance"][0]["route-table"]
    routes = json.dumps({"route": [row for row in table["ipv4-unicast"]["route"] if row["route-type"] != "bgp" or "192.168." in row["ipv4-prefix"]]})
    neighbors, empty = capture("srlinux/neighbors_asloop.json"), capture("srlinux/empty.json")
    attributes = json.loads(capture("srlinux/attr_set_7.json", *changes))
    rows = "{} route-table {}-unicast route {} id * route-type * route-owner * origin-network-instance *".format
    paths = "{} bgp-rib afi-safi ipv4-unicast ipv4-unicast local-rib route {} neighbor * origin-protocol * path-id *".format
    shows = {
        "* oper-state": in_default(**json.loads(capture("srlinux/instance_up.json"))),
        "* protocols bgp neighbor *": in_default(protocols={"bgp": json.loads(neighbors)}),
        "default oper-state": capture("srlinux/instance_up.json"),
        "RED oper-state": capture("srlinux/instance_down.json"),
        "default protocols bgp neighbor *": neighbors,
        "default bgp-rib afi-safi ipv4-unicast ipv4-unicast": capture("srlinux/rib_tree_asloop.json"),
        "default bgp-rib attr-sets attr-set *": json.dumps({"attr-set": [{**attributes, "index": str(index)} for index in (3, 4, 5)]}),
        "default route-table next-hop-group *": json.dumps({"next-hop-group": table["next-hop-group"]}),
        "default route-table next-hop *": json.dumps({"next-hop": table["next-hop"]}),
        rows("default", "ipv4", "*"): routes,
        rows("default", "ipv6", "*"): empty,
        rows("default", "ipv4", "192.168.20.0/24"): routes,
        paths("default", "192.168.20.0/24"): capture("srlinux/rib_best.json"),
        **{command: empty for vrf in ("default", "RED") for command in (rows(vrf, "ipv4", "0.0.0.0/0"), paths(vrf, "0.0.0.0/0"))},
    }
    return Vendor("nokia_srlinux", "sr_cli", "--output-format json", capture("srlinux/error_no_schema.stderr"),
                  {f"info from state /network-instance {what}": text for what, text in shows.items()}, ["sr_fib_mgr"])
