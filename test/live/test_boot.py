"""Labs that do not run what their files say, and twins that do. A lab holds many cases, a router for each."""

import shutil
import subprocess

import pytest
from harness import IMAGE, host_has_frr_10, route, session

STATIC = "ip route 10.9.0.0/16 blackhole\n"
HAS_STATIC = route("r1", "10.9.0.0/16")
NO_REPLY = {"type": "ping", "node": "r1", "target": "192.0.2.1", "expect": "failure"}
EVPN = "router bgp 1\n address-family l2vpn evpn\n  advertise-all-vni\n  vni 100\n   rd {}\n"
OSPF = "interface lo\n ip ospf area 0\nexit\nrouter ospf\n"
BFD = "router bgp 1\n neighbor 10.0.0.2 remote-as 2\n neighbor 10.0.0.2 bfd\n"
BMP = "router bgp 1\n bmp targets a\n  bmp stats interval 1000\n exit\n neighbor 10.0.0.2 remote-as 2\nexit\n" + STATIC

# Defaults, other spellings, lines that FRR comments on, and what a router writes when it saves.
UNTIDY = """frr version 7.5
frr defaults traditional
hostname untidy
log stdout
no ipv6 forwarding
service integrated-vtysh-config
int lo
 ipv6 addr 2001:DB8:0::1/128
ip route 10.8.0.0 255.255.0.0 Null0
ip prefix-list A permit 10.1.1.1/8 le 32
router bgp 1
 timers bgp 60 180
 bgp graceful-restart
 neighbor 2001:DB8::0:2 remote-as 2
 neighbor 10.0.0.9 remote-as 9
 no neighbor 10.0.0.9
 network 10.1.1.1/24 route-map LATER
route-map LATER permit 10
router ospf
 passive-interface lo
exit
bfd
exit
line vty
end
"""


def errors_of(result):
    return [(each["node"], each["file"], each["line"] or 0) for each in result.report["boot_errors"]]


def vtysh(*lines):
    return "vtysh -c 'conf t' " + " ".join(f"-c '{line}'" for line in lines)


def own_files(lab, node, daemons, **files):
    lab.write(f"{node}/daemons", daemons)
    for daemon, text in files.items():
        lab.write(f"{node}/{daemon}.conf", text)
    lab.nodes[node] = {"binds": [f"{node}/{name}:/etc/frr/{name}" for name in ["daemons", *(f"{each}.conf" for each in files)]]}


@pytest.fixture
def renamed_image(docker):
    name = f"router-{docker.folder.parent.name.lower().strip('_')}:test"
    subprocess.run(["docker", "tag", IMAGE, name], check=True)
    yield name
    subprocess.run(["docker", "rmi", name], check=True, capture_output=True)


def test_configuration_that_did_not_take_effect_is_an_error_at_its_line(lab):
    lab.router("r1", EVPN.format("1.2.3:bad") + "router bgp 1\n address-family ipv4 unicast\n  import vrf default\n")
    lab.router("r2", OSPF + BFD + "router rip\n network 10.0.0.0/8\n")
    lab.router("r3", BMP)
    lab.router("r4", "hostname r4\nexit\n" + STATIC, exec=[vtysh("router bgp 1", "address-family ipv4 uni", "import vrf default")])
    own_files(lab, "r5", "bgpd=no\n", bgpd="hostname r5\nrouter bgp 1\n", staticd=STATIC + "ip route 10.9.0.0/16 10.0.0.1\n")
    result = lab.run(HAS_STATIC)
    exec_line = next(n for n, line in enumerate((lab.folder / "lab.clab.yml").read_text().splitlines(), 1) if "conf t" in line)
    # FRR 10's mgmtd hands a daemon its whole file at once, so the line is found by its words.
    static_line = 1 if lab.runtime != "netns" or host_has_frr_10() else 2
    assert sorted(errors_of(result)) == [
        ("r1", "r1/frr.conf", 5), ("r1", "r1/frr.conf", 8), ("r2", "r2/frr.conf", 2), ("r2", "r2/frr.conf", 7), ("r2", "r2/frr.conf", 8),
        ("r3", "r3/frr.conf", 2), ("r4", "lab.clab.yml", exec_line), ("r4", "r4/frr.conf", 2),
        ("r5", "r5/bgpd.conf", 2), ("r5", "r5/staticd.conf", static_line)]
    for said in "'rd 1.2.3:bad' (Malformed Route Distinguisher)", "set ospfd=yes", "add '-M bmp' to bgpd_options", "into itself":
        assert said in result.report["error"]


def test_the_same_lines_pass_where_they_can_take_effect(lab):
    lab.router("r1", STATIC + EVPN.format("1.2.3.4:5"), exec=[vtysh("router bgp 1", "bgp graceful-restart", "add ipv4 uni")])
    lab.router("r2", OSPF + BFD + "router rip\n network 10.0.0.0/8\n", "bgpd=yes\nospfd=yes\nbfdd=yes\nripd=yes\nsharpd=yes\n")
    lab.router("r3", BMP, "bgpd=yes\nbgpd_options='-M bmp'\n")
    lab.router("r4", UNTIDY, "bgpd=yes\nospfd=yes\n")
    own_files(lab, "r5", "bgpd=yes\n", bgpd="router bgp 1\n timers bgp 60 180\n", staticd=STATIC, ospfd="hostname r5\n")
    result = lab.run(HAS_STATIC)
    assert result.status == "passed" and not result.warns_about_the_lab


def test_a_refusal_in_a_daemons_own_file_is_found_though_its_words_are_lost(lab):
    own_files(lab, "r1", "bgpd=yes\n", bgpd=EVPN.format("1.2.3:bad"))
    assert ("r1", "r1/bgpd.conf", 5) in errors_of(lab.run(HAS_STATIC))


def test_a_file_that_frr_never_reads_or_writes_is_named(netns):
    netns.router("r1", STATIC + "log file /no/folder/frr.log\n")
    for name in "bgpd.conf", "bgp.conf":
        netns.write(name, "router bgp 1\n")
        netns.nodes["r1"]["binds"].append(f"{name}:/etc/frr/{name}")
    result = netns.run(HAS_STATIC)
    assert result.status == "passed" and result.warnings("log_not_written")[0].startswith("r1/frr.conf:2: ")
    assert sorted(text.split(",")[0] for text in result.warnings("file_not_read")) == ["FRR never reads bgp.conf", "FRR never reads bgpd.conf"]


def test_an_optional_daemon_that_is_dead_is_an_error_under_any_image_name(netns):
    netns.router("r1", STATIC, "bfdd=yes\n", image="router:1", exec=["sh -c 'kill -KILL $(cat /run/frr/bfdd.pid); sleep 0.5'"])
    netns.router("r2", "", image="frr:99.9")
    result = netns.run(route("r2", "10.9.0.0/16"))
    assert result.report["error"].startswith("r1: bfdd is switched on, but is not running\n")
    assert any("not on the 99.9 of its image" in text for text in result.warnings("frr_version"))


@pytest.mark.parametrize("crashes", [True, False])
def test_a_crash_during_the_run_is_seen_under_any_image_name(netns, crashes):
    netns.bgp((1, 2)).nodes["r2"]["image"] = "router:1"
    netns.replace_program("r2", "ping", '/usr/bin/ping "$@"' + ("; kill -SEGV $(cat /run/frr/bgpd.pid)" if crashes else ""))
    result = netns.run({"type": "ping", "node": "r2", "target": "10.0.12.1"})
    assert "bgpd on r2 died" in result.report["error"] if crashes else result.status == "passed"


def test_a_container_is_a_router_if_it_runs_frr_and_a_host_if_it_only_inherits_a_file(docker, renamed_image):
    docker.router("r1", STATIC + "bogus\n", image=renamed_image)
    docker.nodes["r1"]["binds"].pop(0)
    docker.nodes["h1"] = {"image": renamed_image, "cmd": "sleep infinity", "binds": ["r1/daemons:/etc/frr/daemons"]}
    result = docker.run({**NO_REPLY, "node": "h1"}, options=["--allow-boot-errors"])
    assert result.status == "passed" and result.warnings("boot_error") == ["r1/frr.conf:2: FRR rejected 'bogus' (unknown command)"]


def test_a_start_that_prints_nothing_is_judged_by_its_outcome(docker):
    start = "sh -c '/usr/lib/frr/watchfrr.sh start all >/dev/null 2>&1; sleep infinity'"
    docker.router("r1", STATIC, cmd=start)
    docker.router("r2", STATIC + "ip route 10.8.0.0/16 blackhole\nrouter bgp 1\n neighbor 10.0.0.1 peer-group none\n", cmd=start)
    assert errors_of(docker.run(HAS_STATIC)) == [("r2", "r2/frr.conf", 4)]


def test_zebra_gets_a_second_start_but_no_third(docker):
    crash = "(until [ -s /run/frr/zebra.pid ]; do sleep 0.1; done; sleep 0.5; kill -ABRT $(cat /run/frr/zebra.pid); rm /run/frr/zebra.pid)"
    docker.router("r1", STATIC, f"staticd_wrap='mkdir /tmp/crashed 2>/dev/null && {crash};'\n")
    docker.router("r2", STATIC, f"staticd_wrap='{crash};'\n")
    result = docker.run(HAS_STATIC)
    assert [text.startswith("zebra crashed as it started (ZEBRA: Received signal 6") for text in result.warnings("frr_restarted")] == [True] * 2
    assert {node for node, _, _ in errors_of(result)} == {"r2"}


def test_what_containerlab_only_logs_is_an_error(docker, renamed_image):
    def stage(command):
        return {"configure": {"exec": [{"command": command, "phase": "on-exit"}]}}

    # A lab with a host node waits for all others, by a lock on the docker program. This one has its own.
    wrapper = docker.write("../own/docker", f'#!/bin/sh\nexec {shutil.which("docker")} "$@"\n', 0o755)
    docker.env["PATH"] = f"{wrapper.parent}:{docker.env['PATH']}"
    for name, command in ("r1", "true"), ("r2", "false"):
        docker.host(name, image=renamed_image, cmd="sleep infinity", stages=stage(command))
    for name, line in ("good", f"touch {docker.folder}/ran"), ("failing", "false"), ("missing", "no-such-program"):
        docker.nodes[name] = {"kind": "host", "exec": [line]}
    assert sorted(node for node, _, _ in errors_of(docker.run(NO_REPLY))) == ["failing", "missing", "r2"]
    assert (docker.folder / "ran").exists()


def test_a_log_that_cannot_be_read_is_an_error(standin):
    standin.write("../bin/docker", f'#!/bin/sh\n[ "$1" != logs ] || {{ echo "no log is kept" >&2; exit 1; }}\nexec {shutil.which("docker")} "$@"\n', 0o755)
    standin.router("r1", STATIC)
    assert "r1: cannot read its log" in standin.run(HAS_STATIC).report["error"]


@pytest.mark.long
def test_a_link_is_cut_and_restored_by_its_alias_and_with_busybox(docker):
    docker.router("r1", STATIC, exec=["ip addr add 10.0.0.1/24 dev ethernet-1-1", "ip addr add 10.0.1.1/24 dev eth2"])
    docker.router("h1", "", exec=["ip addr add 10.0.0.2/24 dev eth1", "ip addr add 10.0.1.2/24 dev eth2", "ip route add 10.7.0.0/16 via 10.0.1.1",
                                  "ip addr add 2001:db8::2/64 dev eth2", "ip route add 2001:db8:7::/48 via 2001:db8::1"])
    docker.replace_program("h1", "ip", 'exec busybox ip "$@"')
    docker.link("r1:ethernet-1/1", "h1:eth1")
    docker.link("r1:eth2", "h1:eth2")
    scenarios = [{"link_down": {"node": node, "interface": port}, "checks": [{"type": "ping", "node": "h1", "target": target, "expect": "failure"}]}
                 for node, port, target in [("r1", "ethernet-1/1", "10.0.0.1"), ("h1", "eth2", "10.0.1.1")]]
    result = docker.save(HAS_STATIC, scenarios=scenarios).run(options=["--keep", "--parallel", 1])
    assert result.status == "passed" and not result.warnings("not_restored")
    assert "10.7.0.0/16" in docker.exec("h1", "ip", "route") and "2001:db8:7::/48" in docker.exec("h1", "ip", "-6", "route")


def test_a_route_map_may_be_defined_after_its_use_beside_a_line_that_frr_rewrites(netns):
    netns.bgp((1, 2)).configure_bgp(1, "timers bgp 60 180", "neighbor 10.0.12.2 route-map LATER in")
    netns.configure(1, "route-map LATER permit 10\nexit")
    assert netns.run(session("r1", "10.0.12.2")).status == "passed"


def test_a_refused_line_of_a_route_map_or_of_isis_is_one_error_at_its_line(netns):
    good = "route-map A permit 10\n set metric 5\n"
    netns.router("r1", good + "route-map B deny 20\n match tag 1\n on-match next\n")
    netns.router("r2", good + "route-map B permit 20\n set metric 5\n set large-community 1:2\n")
    netns.router("r3", "interface lo\n ip router isis A\nrouter isis A\n net 49.0001.0000.0000.0001.00\n max-lsp-lifetime 600\n", daemons="isisd=yes\n")
    errors = netns.run(NO_REPLY).report["boot_errors"]
    assert [(error["node"], error["line"]) for error in errors] == [("r1", 5), ("r2", 5), ("r3", 5)]
