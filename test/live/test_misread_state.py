"""State that is easy to misread, on real routers. Each check that must fail stands beside a twin that must pass."""

import pytest
from harness import bgp_route, ping, prefixes, route, session

BRIEFLY = {"timeout": 4}


@pytest.mark.long_in_containers
def test_labels_aliases_zones_and_the_kernel(lab):
    lab.bgp((1, 2), (1, 3))
    for own, peer in (1, 3), (3, 1):
        lab.configure_bgp(own, f"no neighbor 10.0.13.{peer} activate", family="ipv4")
        lab.configure_bgp(own, "address-family ipv4 labeled-unicast", f"neighbor 10.0.13.{peer} activate", "exit-address-family")
    for own, peer in (1, 2), (2, 1):
        lab.configure(own, f"interface to{peer}\n ipv6 address fe80::{own}/64")
        lab.configure_bgp(own, f"neighbor 10.0.12.{peer} capability orf prefix-list both", family="ipv4")
    lab.configure_bgp(1, "neighbor 10.0.12.2 graceful-restart-disable")
    lab.configure(1, "bgp community alias 65002:7 gold\nip prefix-list ANY permit any")
    lab.configure_bgp(1, "neighbor 10.0.12.2 prefix-list ANY in", family="ipv4")
    lab.configure(2, "route-map TAG permit 10\n set community 65002:7")
    lab.configure_bgp(2, "neighbor 10.0.12.1 route-map TAG out", family="ipv4")
    # The kernel drops a route with the address that it leads through, and tells nobody.
    lab.link("r1:spare", "r2:spare")
    lab.nodes["r1"]["exec"] = ["ip route add 10.8.0.0/16 dev to2", "ip addr add 10.7.0.1/24 dev spare",
                               "ip route add 10.9.0.0/16 via 10.7.0.2", "sleep 1", "ip addr flush dev spare"]
    good = [route("r1", "10.8.0.0/16"), route("r1", "192.168.1.0/24"), route("r1", "192.168.2.0/24"),
            prefixes("r1", "10.0.13.3", exact=1), bgp_route("r1", "192.168.3.0/24", as_path="65003"),
            bgp_route("r1", "192.168.2.0/24", communities="65002:7", without_communities="65002:8"),
            ping("r1", "fe80::2%to2"), ping("r1", "fe80::2%to2", source="fe80::1"), ping("r1", "fe80::9%to2", expect="failure")]
    result = lab.run(*good, options=["--keep"])
    assert result.status == "passed" and not result.warns_about_the_lab

    bad = lab.check(*good[:3], route("r1", "10.9.0.0/16", **BRIEFLY), prefixes("r1", "10.0.13.3", exact=0, **BRIEFLY),
                    bgp_route("r1", "192.168.2.0/24", without_communities="65002:7"), ping("r1", "fe80::2%to2", expect="failure"),
                    *(ping("r1", target, expect="failure") for target in ("fe80::2", "::ffff:10.0.12.2", "fe80::2%nowhere")))
    assert [check["passed"] for check in bad.report["checks"]] == [True] * 3 + [False] * 7
    assert bad.verdicts[4] == "fail: 1 prefix accepted, expected == 0"
    assert all("ping did not run" in verdict for verdict in bad.verdicts[-3:])
    # Four route checks share a listing, and each keeps its own part.
    assert [item["cmd"].endswith("# excerpt") and "192.168.2" not in item["output"] for item in bad.report["checks"][0]["evidence"]] == [True] * 2


def test_an_answer_that_vtysh_logs_as_slow_is_understood(netns):
    netns.bgp((1, 2))
    netns.keep(session("r1", "10.0.12.2"))
    netns.exec("r1", "sh", "-c", "p=$(cat /run/frr/zebra.pid); kill -STOP $p; (sleep 7; kill -CONT $p) >/dev/null 2>&1 &")
    result = netns.check(route("r1", "192.168.2.0/24"), route("r1", "0.0.0.0/0", present=False))
    assert result.status == "passed"
    assert not any(sample.get("unready") or not sample["passed"] for check in result.report["checks"] for sample in check["history"])


def test_a_route_that_isis_brings_late_is_awaited(netns):
    """The interface's name is too long for isisd's table of neighbors."""
    netns.link("r1:backbone-east-1", "r2:backbone-east-1")
    for n in 1, 2:
        netns.router(f"r{n}", f"router isis core\n net 49.0001.0000.0000.000{n}.00\n lsp-gen-interval 12\n"
                              f" default-information originate ipv4 level-2 always\nexit\n"
                              f"interface backbone-east-1\n ip address 10.0.0.{n}/24\n ip router isis core\n isis network point-to-point\n",
                     daemons="isisd=yes\n")
    result = netns.run(ping("r1", "10.0.0.2"), route("r1", "0.0.0.0/0", present=False), route("r1", "10.9.0.0/16", present=False))
    assert result.verdicts[1:] == ["fail: unexpectedly present via isis", "pass: absent"] and not result.warns_about_the_lab
