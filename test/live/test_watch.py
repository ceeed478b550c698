import json
import signal

from harness import QUICK, REAL_CLOCK, ping, read_until, route


def next_run(watch):
    printed = ""
    while not (line := watch.stdout.readline()).startswith("Watching "):
        assert line, printed
        printed += line
    return printed


def test_each_save_gives_a_verdict_and_what_changed_in_it(netns):
    def give_address(last):
        netns.write("draft", f"ip address add 10.0.0.{last}/32 dev lo\n").rename(netns.folder / "start.sh")

    give_address(1)
    # The whole folder is bound, so the report is among the lab's files.
    netns.host("h1", "sh /lab/start.sh", binds=[".:/lab"])
    netns.router("r1", "")  # Its command line is open when the lab is kept.
    netns.save(ping("h1", "10.0.0.1", name="one", count=1, timeout=3), route("r1", "10.0.0.1/32", present=False))
    watch = netns.begin("--watch", "--keep", "--soak", "0")
    try:
        assert "Since" not in next_run(watch)
        give_address(2)
        printed = next_run(watch)
        assert "start.sh changed" in printed and "passed -> failed\n  [BROKEN] one -- " in printed
        assert "10.0.0.2" in netns.exec("h1", "ip", "address")

        topology = (netns.folder / "lab.clab.yml").read_text()
        netns.write("lab.clab.yml", "name: [")
        assert "failed -> error" in next_run(watch)
        assert json.loads((netns.folder / "report.json").read_text())["status"] == "error"
        give_address(1)
        assert "still error" in next_run(watch)
        netns.write("lab.clab.yml", topology)
        assert "error -> passed\n  [FIXED]  one\n" in next_run(watch)
    finally:
        watch.send_signal(signal.SIGINT)
    assert netns.finish(watch, 130).status == "passed"


def test_a_save_ends_the_run_that_is_under_way(netns):
    netns.host("h1")
    netns.save(ping("h1", "10.0.0.1", timeout=800))
    watch = netns.begin("--watch", *REAL_CLOCK, timers=QUICK)
    try:
        read_until(watch, "booting")
        netns.write("netdryrun.yml", "lab: lab.clab.yml\nchecks: [{type: ping, node: h1, target: 127.0.0.1, count: 1}]\n")
        printed = next_run(watch)
        assert "netdryrun.yml changed" in printed and "PASSED" in printed and "ERROR" not in printed
    finally:
        watch.send_signal(signal.SIGINT)
    netns.finish(watch, 130)
