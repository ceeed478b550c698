import json
import os
import shutil
import subprocess

import pytest
import yaml
from harness import EXIT_OF, PROGRAM, QUICK, ROOT, SHARED, route, session, validate

# Longer than in other tests: it alone stands between a snapshot and an update that is on its way.
SETTLING = ["--settle", "4", "--interval", "1"]


def compare(lab, *arguments):
    status, output = lab.call("compare", *arguments, "--runtime", lab.runtime, "--json", "c.json", "--markdown", "c.md", *SETTLING, "--hold", 1)
    print(output)
    document = validate(json.loads((lab.folder / "c.json").read_text()), "compare-v1.json")
    assert status == EXIT_OF[document["status"]]
    return document


def sides(lab, *pairs):
    return [lab.sibling(f"lab/{name}").bgp(*pairs) for name in ("before", "after")]


def compare_sides(lab, before, after, *options):
    before.save()
    after.save()
    return compare(lab, "before", "after", *options)


def undeclared(document):
    return [each["summary"] for each in document["differences"] if not each["declared"]]


@pytest.mark.long
def test_the_corpus():
    subprocess.run([ROOT / "tools/score-corpus", "--only-compare", "--once"], env={**os.environ, "NETDRYRUN": PROGRAM}, check=True)


@pytest.mark.long
def test_a_refactor_that_redistributes_links_is_caught_and_its_draft_passes(lab):
    before, after = sides(lab, (1, 2), (2, 3))
    after.configure_bgp(3, "redistribute connected", family="ipv4")
    document = compare_sides(lab, before, after, "--write-intent", "intent.yml")
    assert "10.0.23.0/24 now reaches r1, r2, r3" in undeclared(document)
    assert document["differences"][0]["nodes"][0]["before"] == "absent"
    assert document["before"]["tested"]["files"]["r3/frr.conf"] != document["after"]["tested"]["files"]["r3/frr.conf"]
    assert "`10.0.23.0/24 now reaches r1, r2, r3`" in (lab.folder / "c.md").read_text()
    validate(yaml.safe_load((lab.folder / "intent.yml").read_text()), "intent.schema.json")
    assert compare(lab, "before", "after", "--intent", "intent.yml")["status"] == "passed"


@pytest.mark.long
def test_ties_and_generated_addresses_are_no_difference(lab):
    before, after = sides(lab, (1, 2), (2, 3), (3, 4), (1, 4))
    for side, late in (before, 2), (after, 4):  # r1 hears of r3 from a different neighbor first.
        side.configure_bgp(1, f"neighbor 10.0.1{late}.{late} timers delayopen 4")
        side.configure_bgp(late, f"neighbor 10.0.1{late}.1 timers delayopen 4")
        side.router("r5", "router bgp 65005\n bgp router-id 5.5.5.5\n no bgp ebgp-requires-policy\n neighbor u interface remote-as external\n")
        side.link("r1:u", "r5:u")
        side.configure_bgp(1, "neighbor u interface remote-as external")
    document = compare_sides(lab, before, after)
    assert document["status"] == "passed" and not document["identical_files"]


@pytest.mark.long
def test_a_configured_link_local_next_hop_is_a_difference(netns):
    before, after = sides(netns, (1, 2))
    before.configure(1, "ipv6 route 2001:db8::/32 fe80::1 to2")
    after.configure(1, "ipv6 route 2001:db8::/32 fe80::9 to2")
    assert undeclared(compare_sides(netns, before, after)) == ["the route to 2001:db8::/32 changes on r1"]


def test_a_community_is_compared_by_its_number_whatever_its_alias(netns):
    before, after = sides(netns, (1, 2))
    for side, name in (before, "gold"), (after, "silver"):
        side.configure(1, "route-map TAG permit 10\n set community 65001:1\nexit")
        side.configure_bgp(1, "neighbor 10.0.12.2 route-map TAG out", family="ipv4")
        side.configure(2, f"bgp community alias 65001:1 {name}")
    assert compare_sides(netns, before, after)["status"] == "passed"


@pytest.mark.long
def test_a_slow_igp_and_other_vrfs_are_awaited_and_read(netns):
    before, after = sides(netns, (1, 2))
    for side in before, after:
        for n in 1, 2:
            side.write(f"r{n}/daemons", 'bgpd=yes\nospfd=yes\nzebra_options="-n"\nmgmtd_options="-n"\n')
            side.configure(n, f"interface to{3 - n}\n ip ospf area 0\n ip ospf hello-interval 1\n ip ospf dead-interval 15\nrouter ospf")
        side.nodes["r1"]["exec"] = ["ip netns add red", "ip -n red link set lo up"]
    after.configure(2, "ip route 10.8.0.0/16 blackhole\nrouter ospf\n redistribute static")
    after.nodes["r1"]["exec"].append("ip -n red route add 10.7.0.0/24 dev lo")
    assert undeclared(compare_sides(netns, before, after)) == ["10.8.0.0/16 now reaches r1, r2", "10.7.0.0/24 in vrf red now reaches r1"]


@pytest.mark.long
def test_only_new_boot_errors_count_and_the_checks_of_after_must_pass(netns):
    before, after = sides(netns, (1, 2))
    before.configure(1, "old nonsense")
    after.configure(1, "! moved\nold nonsense")
    after.save(session("r1", "10.0.12.2"), route("r1", "10.9.0.0/16", timeout=1))
    document = compare_sides(netns, before, after)
    assert (document["status"], document["differences"], document["summary"]["failed"]) == ("failed", [], 1)
    after.configure(2, "new nonsense")
    error = compare_sides(netns, before, after)["error"]
    assert "new nonsense" in error and "old nonsense" not in error


@pytest.mark.long
def test_what_cannot_be_read_prevents_a_pass_unless_excluded(netns):
    before, after = sides(netns, (1, 2))
    for side in before, after:
        for n in 1, 2:
            side.configure_bgp(n, "address-family ipv4 multicast", f"neighbor 10.0.12.{3 - n} activate", "exit-address-family")
    document = compare_sides(netns, before, after)
    assert document["status"] == "inconclusive" and document["not_compared"][0].startswith("r1:ipv4-multicast")
    status, output = netns.call("compare", "before", "after", "--runtime", "netns", *QUICK, "--exclude", "ipv4-multicast")
    assert status == 0 and output.splitlines()[-1].startswith("PASSED: no difference; excluded: ipv4-multicast (")
    assert "did you mean 'r1'" in compare(netns, "before", "after", "--exclude", "R1")["error"]


def test_a_stuck_after_fails_and_a_before_that_is_stuck_or_never_works_is_inconclusive(netns):
    before, after = sides(netns, (1, 2), (2, 3))
    after.configure_bgp(3, "neighbor 10.0.23.2 password mismatch")
    stuck = compare_sides(netns, before, after, "--timeout", 15)
    assert (stuck["status"], undeclared(stuck)[0]) == ("failed", "the session to 10.0.23.2 goes down on r3")
    assert {each["why"]["cause"] for each in stuck["differences"]} == {"on r3, 'neighbor 10.0.23.2 password (hidden)' was added under 'router bgp 65003'"}
    assert "BEFORE never became quiet" in compare(netns, "after", "before", "--timeout", 15)["inconclusive_reason"]
    netns.router("r1", "")
    assert "never showed a working network" in compare(netns.save(), "lab.clab.yml", "lab.clab.yml")["inconclusive_reason"]


def test_before_can_come_from_git(netns):
    def git(*arguments):
        return subprocess.check_output(["git", "-c", "user.name=test", "-c", "user.email=test@localhost", *arguments], cwd=netns.folder)

    lab = netns.sibling("lab/network").bgp((1, 2)).save()
    for arguments in ["init", "-q"], ["add", "."], ["commit", "-qm", "first"]:
        git(*arguments)
    same = compare(netns, "--base", "HEAD", "network")
    assert same["status"] == "passed" and same["identical_files"] and same["before"]["config"] == "HEAD:network/lab.clab.yml"
    lab.configure(1, "ip route 10.9.0.0/16 blackhole")
    lab.save()
    state = git("status", "--porcelain")
    assert undeclared(compare(netns, "--base", "HEAD", "network")) == ["10.9.0.0/16 now reaches r1"]
    assert git("status", "--porcelain") == state
    assert "git does not have" in compare(netns, "--base=--output=x", "network")["error"]
    lab.nodes["r1"]["binds"][1] = f"{lab.folder}/r1/frr.conf:/etc/frr/frr.conf"
    lab.save()
    git("commit", "-qam", "an absolute bind")
    assert "from the work tree" in compare(netns, "--base", "HEAD", "network")["error"]


@pytest.mark.heavy
def test_large_tables_are_compared_and_recorded_whole_with_little_evidence(lab):
    """Just enough routes for r1's table to be read in slices, with some that cover others."""
    before, after = sides(lab, (1, 2))
    blocks = ["0.0.0.0/1", "100.0.0.0/8", "100.0.0.0/9", *(f"100.{i >> 8}.{i & 255}.0/24" for i in range(20_100))]
    for side, its_blocks in (before, blocks), (after, [block for block in blocks if block not in ("100.0.0.0/8", "100.70.7.0/24")]):
        side.write("routes", "".join(f"route add blackhole {block}\n" for block in its_blocks))
        # A thousand at a time: zebra can miss part of a larger burst.
        side.write("add", 'for n in $(seq 1 1000 21000); do sed -n "$n,$((n + 999))p" /etc/frr/routes | ip -batch -; sleep 0.1; done\n')
        side.nodes["r1"]["binds"] += ["routes:/etc/frr/routes", "add:/etc/frr/add"]
        side.nodes["r1"]["exec"] = ["sh /etc/frr/add"]
        side.configure(1, "ip prefix-list SOME permit 100.64.0.0/10 le 24")
        side.configure_bgp(1, "redistribute kernel", "neighbor 10.0.12.2 prefix-list SOME out", family="ipv4")
    document = compare_sides(lab, before, after, "--boots", 1)
    assert undeclared(document) == ["100.0.0.0/8 no longer reaches r1", "100.70.7.0/24 no longer reaches r1, r2"]
    assert (lab.folder / "c.json").stat().st_size < 500_000
    evidence = {each["cmd"]: each for each in document["before"]["evidence"] if each["node"] == "r2"}
    assert evidence["vtysh -c 'show ip route json'"]["output_bytes"] > 1_000_000
    assert "10.0.12.1" in evidence["vtysh -c 'show ip route 100.70.7.0/24 json'"]["output"]
    if lab.runtime == "netns":
        assert record(after)[0] == 0
        assert (after.folder / "netdryrun.yml").read_text().count("node: r2, prefix: 100.") == 20_100 - 64 * 256 - 1


def record(lab, *arguments):
    status, output = lab.call("record", *arguments, "--runtime", lab.runtime, *SETTLING)
    print(output)
    return status, output


@pytest.mark.long
def test_a_recorded_file_passes_and_then_catches_a_leak(lab):
    lab.bgp((1, 2), (2, 3)).save()
    assert record(lab, "lab.clab.yml")[0] == 0
    checks = validate(yaml.safe_load((lab.folder / "netdryrun.yml").read_text()), "netdryrun.schema.json")["checks"]
    assert [check for check in checks if check["node"] == "r1"] == [
        session("r1", "10.0.12.2"), {"type": "bgp_prefixes", "node": "r1", "neighbor": "10.0.12.2", "exact": 2},
        route("r1", "192.168.2.0/24", protocol="bgp"), route("r1", "192.168.3.0/24", protocol="bgp"),
        route("r1", "0.0.0.0/0", protocol="bgp", present=False),
        {"type": "bgp_advertised", "node": "r1", "neighbor": "10.0.12.2", "exact": 3, "only": [f"192.168.{n}.0/24" for n in (1, 2, 3)]}]
    assert record(lab, "lab.clab.yml") == (2, "netdryrun: netdryrun.yml exists; --force replaces it\n")
    lab.keep()
    lab.exec("r3", "vtysh", "-c", "conf", "-c", "router bgp", "-c", "neighbor 10.0.23.2 shutdown")
    status, output = record(lab, "--running", "--force")
    assert status == 1
    assert all("the session from r2 to 10.0.23.3 is" in text for text in (output, (lab.folder / "netdryrun.yml").read_text()))


@pytest.mark.long
def test_a_count_that_hangs_on_a_tie_is_recorded_as_a_range(netns):
    netns.bgp((1, 2), (2, 3), (3, 4), (1, 4)).save()
    assert record(netns)[0] == 0
    assert "neighbor: 10.0.12.2, min: 2, max: 3}" in (netns.folder / "netdryrun.yml").read_text()
    assert netns.run().status == "passed"


@pytest.mark.skipif(not (SHARED / "public-labs").exists(), reason="the public labs are not beside the checkout")
@pytest.mark.parametrize("topology", [pytest.param(path, id=path.stem) for path in sorted(SHARED.glob("public-labs/**/*.y*ml"))])
@pytest.mark.long
def test_other_peoples_labs_equal_themselves_and_pass_their_recording(netns, topology):
    name = topology.relative_to(SHARED / "public-labs")
    shutil.copytree(SHARED / "public-labs" / name.parts[0], netns.folder / name.parts[0], copy_function=shutil.copyfile)
    (netns.folder / name.parent).chmod(0o755)
    options = ["--runtime", "netns", "--allow-boot-errors"]
    with netns.start("compare", name, name, *options) as comparing:
        status, output = netns.call("record", name, *options)
        assert status == 0, output
        status, output = netns.call("run", name.parent, *options)
        assert status == 0, output
        assert "PASSED: no difference" in comparing.stdout.read()
