import os
import shutil

import pytest
from harness import PROGRAM, SHARED, host_has_frr_10, ping, prefixes, route, session

UP = session("r1", "10.0.12.2")


def test_a_node_cannot_touch_the_hosts_files_or_reach_out(netns):
    secret = netns.write("secret", "")
    netns.write("folder/file", "original")
    marker = f"netdryrun-test-{os.getpid()}"
    netns.host("h1", f"touch /root/{marker} /etc/{marker} /var/{marker} /usr/local/bin/{marker}",
               "sh -c 'echo changed >/data/file && touch /data/new && chown frr:frr /data/file'",
               f"test ! -e {secret}", "test ! -e /etc/shadow", f"sh -c '! touch /usr/bin/{marker}'",
               "sh -c '! test -w /proc/sys/vm/swappiness'", "sh -c 'test $(ls /sys/class/net) = lo'", binds=["folder:/data"])
    assert netns.run(ping("h1", "127.0.0.1")).status == "passed"
    assert [path.read_text() for path in (netns.folder / "folder").iterdir()] == ["original"]
    assert not any(os.path.exists(f"{folder}/{marker}") for folder in ["/root", "/etc", "/var", "/usr/local/bin"])


def test_destroy_returns_only_when_the_last_process_has_ended(netns):
    netns.host("h1")
    netns.keep(ping("h1", "127.0.0.1", count=1))
    kept = netns.processes()
    assert kept and netns.call("destroy", "--runtime", "netns")[0] == 0
    assert netns.processes(among=kept) == []


def test_env_sysctls_mtu_cmd_and_bridges(netns):
    netns.nodes["switch"] = {"kind": "bridge"}
    for n in 1, 2:
        netns.host(f"h{n}", "sh -c 'test \"$GREETING\" = \"a b\"'", "grep -qx 7 /proc/sys/net/ipv4/ip_default_ttl",
                   "grep -qx 1400 /sys/class/net/eth1/mtu", env={"GREETING": "a b"}, sysctls={"net.ipv4.ip_default_ttl": 7},
                   cmd=f"sh -c 'ip addr add 10.0.0.{n}/24 dev eth1 && exec sleep infinity'")
        netns.link(f"h{n}:eth1", f"switch:p{n}", mtu=1400)
    assert netns.run(ping("h1", "10.0.0.2")).status == "passed"


def test_a_node_can_tune_its_own_interfaces_in_sysfs_and_nothing_else_there(netns):
    netns.host("h1", "ip link add br0 type bridge", "sh -c 'echo 1234 >/sys/class/net/br0/bridge/priority'",
               "sh -c 'ip -d link show br0 | grep -q \"priority 1234\"'", "sh -c '! test -w /sys/devices/system/cpu/uevent'")
    assert netns.run(ping("h1", "127.0.0.1", count=1)).status == "passed"


def test_a_program_that_only_the_image_has_is_blamed_on_the_runtime(netns):
    netns.host("h1", "only-in-the-image", "false", cmd="only-in-the-image")
    faults = netns.run(ping("h1", "127.0.0.1")).report["error"].splitlines()[:3]
    assert ["not its image's" in fault for fault in faults] == [True, True, False]


def test_the_management_default_is_there_for_exec_and_gone_for_checks(netns):
    del netns.defaults["network-mode"]
    netns.bgp((1, 2)).configure_bgp(2, "neighbor 10.0.12.1 default-originate", family="ipv4")
    netns.nodes["r1"]["exec"] = ["sh -c 'ip route | grep -q \"default via 172.20.20.1 dev eth0\"'"]
    assert netns.run(route("r1", "0.0.0.0/0", protocol="bgp"), route("r1", "::/0", present=False)).status == "passed"


def test_kind_frr_takes_a_startup_config(netns):
    netns.bgp((1, 2))
    netns.nodes["r1"] = {"kind": "frr", "image": "frr:1.2.3", "startup-config": "r1/frr.conf", "daemons": ["bgpd"]}
    result = netns.run(UP)
    assert result.status == "passed" and "not on the 1.2.3 of its image" in result.warnings("frr_version")[0]


def test_busybox_ping_works_too(netns):
    netns.bgp((1, 2)).replace_program("r1", "ping", 'exec busybox ping "$@"')
    result = netns.run(ping("r1", "192.168.2.1"), ping("r1", "198.51.100.1", expect="failure"))
    assert result.status == "passed" and "packets received" in result.report["checks"][0]["evidence"][0]["output"]


def test_links_are_made_by_an_ip_that_looks_processes_up_in_proc(netns):
    # As the one in Debian 13 does.
    newer = netns.write("newer/ip", f"""#!/bin/sh
[ "$1" = -batch ] || exec {shutil.which("ip")} "$@"
sed -E 's,netns ([0-9]+),netns /proc/\\1/ns/net,g' | {shutil.which("ip")} "$@"
""")
    newer.chmod(0o755)
    confined = ["unshare", "--map-root-user", "--mount", "sh", "-c", f'mount --bind {newer.parent} /usr/local/sbin && exec "$0" "$@"', PROGRAM]
    assert netns.bgp((1, 2)).run(UP, program=confined).status == "passed"


def test_what_cannot_be_honoured_is_refused_by_name(netns):
    netns.bgp((1, 2))
    netns.nodes["s1"] = {"kind": "nokia_srlinux"}
    netns.nodes["r1"].update({"network-mode": "host", "sysctls": {"kernel.panic": 1}, "ports": ["22:22"], "labels": {"a": "b"}})
    netns.nodes["r2"]["stages"] = {"create": {"exec": [{"command": "true", "target": "host"}]}}
    netns.link("r2:eth9", "host:r2")
    error = netns.run(UP).report["error"]
    assert all(part in error for part in ["kind 'nokia_srlinux'", "network-mode 'host'", "kernel.panic", "'stages'", "a 'host' link"])
    assert len(error.splitlines()) == 5


@pytest.mark.parametrize("obstacle, advice", [("mount -t tmpfs none /usr/lib/frr", "apt-get install frr"),
                                              ("echo 0 >/proc/sys/user/max_user_namespaces", "apparmor_restrict_unprivileged_userns")])
def test_a_missing_requirement_says_what_to_do(netns, obstacle, advice):
    confined = ["unshare", "--map-root-user", "--mount", "sh", "-c", f'{obstacle} && exec "$0" "$@"', PROGRAM]
    assert advice in netns.bgp((1, 2)).run(UP, program=confined).report["error"]


PUBLIC_LABS = {
    "frr01/frr01.clab.yml": [route("router1", "192.168.13.0/24", protocol="ospf"), ping("PC1", "192.168.13.2"),
                             route("router1", "10.10.10.2/32", present=False)],
    "clos-unnumbered/bgp-frr.clab.yml": [session("leaf01", "eth1"), session("leaf01", "eth2"),
                                         route("leaf01", "192.168.31.0/24", protocol="bgp"), ping("host11", "192.168.31.2")],
    "apricot-two-isps/pcio-result.clab.yml": [session("router-C1", "100.68.1.1"), session("router-C2", "100.68.2.1"),
                                              route("router-B1", "100.121.0.1/32", protocol="bgp"),
                                              prefixes("router-A1", "100.68.1.35", exact=0)],
    "bgp-filter-typo/topology/chaos-bgp-lab.clab.yml": [prefixes("r-as200", "100.64.0.1", exact=0),
                                                        route("r-as300", "192.168.10.0/24", present=False),
                                                        ping("srv1", "192.168.30.10", expect="failure"),
                                                        route("r-as100", "192.168.30.0/24", protocol="bgp")],
    "ebgp-chain/topology.clab.yml": [session("r1", "10.1.1.2"), route("r1", "192.168.3.0/24", protocol="bgp"),
                                     route("r1", "192.168.4.0/24", present=False)],
    "split-config/topo.yaml": [session("r1", "192.168.255.2"), session("r1", "192.168.2.2"),
                               route("r1", "192.168.7.0/24", protocol="ospf"), route("r4", "192.168.0.0/24", protocol="bgp")],
}


@pytest.mark.skipif(not (SHARED / "public-labs").exists(), reason="the public labs are not beside the checkout")
@pytest.mark.parametrize("topology", PUBLIC_LABS)
@pytest.mark.heavy
def test_other_peoples_labs_run_unedited(netns, topology):
    name = topology.split("/")[0]
    shutil.copytree(SHARED / "public-labs" / name, netns.folder / name)
    netns.save(*PUBLIC_LABS[topology], lab=topology, timeout=200)
    # FRR 10 has dropped an OSPFv3 command that split-config uses.
    has_boot_errors = name == "apricot-two-isps" or (name == "split-config" and host_has_frr_10())
    assert netns.run(options=["--allow-boot-errors"] if has_boot_errors else []).status == "passed"
