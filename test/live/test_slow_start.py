"""Containers in which FRR starts slowly, as on a busy machine. watchfrr steps in after 5 s."""

import pytest
from harness import route, session

UP = session("r1", "10.0.12.2")
STATIC = "10.9.0.0/16"
START_FRR = "/usr/lib/frr/frrinit.sh start"

# watchfrr starts a second mgmtd, and the one that loses takes with it the socket that staticd needs.
TWO_MGMTDS = """bgpd=yes
mgmtd_wrap='mkdir /tmp/mgmtd 2>/dev/null && until [ -e /run/frr/mgmtd.pid ]; do sleep 1; done;'
staticd_wrap='[ -e /tmp/staticd ] || { sleep 12; touch /tmp/staticd; };'
"""


@pytest.fixture
def slow(docker):
    docker.bgp((1, 2)).configure(1, f"ip route {STATIC} blackhole\nlog stdout")
    docker.write("r1/daemons", TWO_MGMTDS)
    return docker


def test_a_route_that_watchfrr_would_lose_is_still_seen(slow):
    result = slow.run(UP, route("r1", STATIC, present=False))
    assert result.verdicts == ["pass: established", "fail: unexpectedly present via static"]
    assert result.warnings("frr_restarted")


def test_a_healthy_lab_passes_and_is_watched_again(slow):
    slow.keep(UP, route("r1", STATIC))
    assert "watchfrr global phase" in slow.exec("r1", "vtysh", "-c", "show watchfrr")


def test_a_refused_line_is_found_in_the_second_start(slow):
    slow.configure_bgp(1, "neighbor 10.0.12.7 route-map X in")
    assert "FRR rejected 'neighbor 10.0.12.7 route-map X in'" in slow.run(UP).report["error"]


@pytest.mark.long
@pytest.mark.parametrize("keys", [{"cmd": f"sh -c '{START_FRR}; sleep infinity'"}, {"cmd": "sleep infinity", "exec": [START_FRR]}],
                         ids=["cmd", "exec"])
def test_a_start_of_the_labs_own_is_an_error_that_cannot_be_allowed(slow, keys):
    slow.nodes["r1"].update(keys)
    error = slow.run(UP, options=["--allow-boot-errors"]).report["error"]
    assert error.startswith("r1: watchfrr stepped in") and "configuration may be lost" in error


@pytest.mark.long
def test_a_node_that_is_too_busy_to_answer_is_awaited(docker):
    docker.bgp((1, 2)).replace_program("r1", "cat", '''case $1 in /proc/*) mkdir /tmp/asked 2>/dev/null && sleep 35 ;; esac
        exec /usr/bin/cat "$@" ''')
    assert docker.run(UP).status == "passed"
