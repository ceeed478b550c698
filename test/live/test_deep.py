import json

import pytest
import yaml
from harness import EXIT_OF, validate

SQUARE = (1, 2), (2, 3), (3, 4), (1, 4)


def compare_deeply(lab, *options):
    status, output = lab.call("compare", "before", "after", "--deep", "--runtime", "netns", "--soak", 0, "--settle", 4, "--json", "c.json", *options)
    print(output)
    document = validate(json.loads((lab.folder / "c.json").read_text()), "compare-v1.json")
    assert status == EXIT_OF[document["status"]]
    return document


def guarded_square(lab, name, accepted="192.168.0.0/16 le 24", limit=5, long_way="permit", to_r4="route-map OURS out"):
    """r1 guards against r2, and tells r4 only of the lab's own networks."""
    side = lab.sibling(f"lab/{name}").bgp(*SQUARE)
    side.configure(1, f"ip prefix-list FROM-R2 permit {accepted}\nip prefix-list FROM-R2 permit 45.0.0.0/8 le 24\n"
                      "ip prefix-list FROM-R2 permit 48.0.0.0/8 le 24\nip prefix-list OURS permit 192.168.0.0/21 ge 24 le 24\n"
                      "route-map OURS permit 10\n match ip address prefix-list OURS\nexit\nroute-map ALL permit 10\nexit\n"
                      f"bgp as-path access-list LONG {long_way} ^65004_65003_65002$\nbgp as-path access-list LONG permit .*")
    side.configure_bgp(1, "neighbor 10.0.12.2 prefix-list FROM-R2 in", f"neighbor 10.0.12.2 maximum-prefix {limit}",
                       "neighbor 10.0.14.4 filter-list LONG in", f"neighbor 10.0.14.4 {to_r4}", family="ipv4")
    return side.save()


@pytest.mark.heavy
def test_harm_that_a_healthy_lab_hides_is_found_and_can_be_declared(netns):
    guarded_square(netns, "before")
    guarded_square(netns, "after", accepted="192.168.0.0/16 le 25", limit=5000, long_way="deny", to_r4="route-map ALL out")
    document = compare_deeply(netns, "--write-intent", "intent.yml")
    assert document["status"] == "failed" and document["warnings"]["count"] == 0
    found = [each for each in document["differences"] if each["kind"] != "safeguard"]
    assert {each["kind"] for each in found} == {"failure", "offer", "leak"}
    summaries = [each["summary"] for each in found]
    assert {summary.split(",")[0] for summary in summaries if " fails," in summary} == {"if r1:to2 fails"}
    assert "if r1:to2 fails, traffic to 192.168.2.0/24 is lost from r1" in "\n".join(summaries)
    assert {summary for summary in summaries if "accepted" in summary} == {
        f"if r2 offers {kind} routes, they are now accepted by r1" for kind in ("own", "too_long", "flood")}
    assert "if r2 offers stranger routes, they are now passed on to r4 by r1" in summaries
    assert [trial["name"] for trial in document["deep"]["trials"] if trial["evidence"]["after"]][0] == "r1:to2 fails"

    draft = netns.folder / "intent.yml"
    validate(yaml.safe_load(draft.read_text()), "intent.schema.json")
    draft.write_text(draft.read_text().replace("r1:to2", "r2:to1"))
    shard = compare_deeply(netns, "--intent", draft, "--shard", "1/9", "--parallel", 2)
    assert shard["status"] == "passed" and shard["summary"]["declared"] > 0
    assert [trial["name"] for trial in shard["deep"]["trials"]] == ["r1:to2 fails", "r2 offers new routes", "r2 floods r1 in IPv4"]


def test_spreading_needs_deep(netns):
    status, output = netns.call("compare", "a", "b", "--shard", "1/2")
    assert status == 2 and "--deep" in output
