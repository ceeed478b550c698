import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import PROGRAM, QUICK, REAL_CLOCK, route, session, validate, wait_for

UP = session("r1", "10.0.12.2")
STATELESS = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}


class Client:
    def __init__(self, lab, options=()):
        self.server = subprocess.Popen([PROGRAM, "mcp", "--runtime", "netns", *QUICK, *options], cwd=lab.folder, env=lab.env, text=True,
                                       stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method, id=None, meta=STATELESS, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": {"_meta": meta, **params}}
        print(json.dumps(message if id is None else {**message, "id": id}), file=self.server.stdin, flush=True)

    def receive(self):
        return json.loads(self.server.stdout.readline())

    def ask(self, method, **params):
        self.send(method, id="q", **params)
        while "id" not in (message := self.receive()):
            pass
        assert message["id"] == "q"
        return message

    def use(self, tool, **arguments):
        result = self.ask("tools/call", name=tool, arguments=arguments)["result"]
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        assert result["isError"] == (result["structuredContent"]["status"] == "error")
        return validate(result["structuredContent"], "mcp-result-v1.json")


@pytest.fixture
def client(netns, request):
    client = Client(netns, getattr(request, "param", ()))
    yield client
    client.server.communicate(timeout=120)
    assert client.server.returncode == 0


def test_both_generations_of_the_protocol(client):
    discovered = client.ask("server/discover")["result"]
    assert discovered["resultType"] == "complete" and "2026-07-28" in discovered["supportedVersions"]
    assert client.ask("initialize", meta={}, protocolVersion="2025-06-18")["result"]["protocolVersion"] == "2025-06-18"
    assert client.ask("initialize", meta={}, protocolVersion="1999")["result"]["protocolVersion"] == "2025-11-25"
    assert client.ask("tools/list", meta={**STATELESS, "io.modelcontextprotocol/protocolVersion": "2099-01-01"})["error"]["code"] == -32022
    assert client.ask("nope")["error"]["code"] == -32601
    assert client.ask("tools/call", name="nope")["error"]["code"] == -32602
    for line, code in ("{", -32700), ("[]", -32600), ('"' + "x" * (2 << 20) + '"', -32700):
        print(line, file=client.server.stdin, flush=True)
        assert client.receive()["error"]["code"] == code
    assert "needs 'keep_lab' as a boolean" in client.use("dry_run", keep_lab="yes")["error"]


def test_an_error_has_a_null_id_only_in_the_older_revisions(client):
    for version, has_id in (None, False), ("2025-03-26", True), ("2025-11-25", False):
        if version:
            client.ask("initialize", meta={}, protocolVersion=version)
        for line in "{", '{"jsonrpc": "2.0", "method": "ping", "id": null}':
            print(line, file=client.server.stdin, flush=True)
            assert client.receive().get("id", "none") == (None if has_id else "none")


def test_a_batch_gets_one_answer(client):
    client.ask("initialize", meta={}, protocolVersion="2025-03-26")
    notice = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "check_types"}}
    for batch in [notice], [call, notice, {"jsonrpc": "2.0", "id": 2, "method": "ping"}, 5]:
        print(json.dumps(batch), file=client.server.stdin, flush=True)
    answers = {answer["id"]: answer for answer in client.receive()}
    assert set(answers) == {1, 2, None} and answers[None]["error"]["code"] == -32600
    assert "ping" in answers[1]["result"]["structuredContent"]["types"] and answers[2]["result"] == {}


def test_a_client_that_does_not_read_holds_up_no_run(netns, client):
    netns.bgp((1, 2)).save({**UP, "state": "wrong"})
    for number in range(50):  # Their answers are far more than a pipe holds.
        client.send("tools/list", id=number)
    client.send("tools/call", id=50, name="dry_run")
    evidence = netns.folder / "netdryrun-report.json"
    wait_for(lambda: evidence.exists() and "'wrong' is not one of" in evidence.read_text())
    assert [client.receive()["id"] for _ in range(51)] == list(range(51))


def test_files_can_stand_for_the_client(netns):
    netns.write("in", '{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n\n{"jsonrpc": "2.0", "id": 2, "method": "ping"}')
    assert netns.call("-c", f"{PROGRAM} mcp <in >out", program=["sh"]) == (0, "")
    assert [json.loads(line)["id"] for line in (netns.folder / "out").read_text().splitlines()] == [1, 2]


def test_a_call_that_cannot_start_leaves_no_earlier_pass(netns, client):
    for name, tool, arguments in ("netdryrun-report.json", "dry_run", {}), ("netdryrun-compare.json", "compare", {"before": ".."}):
        evidence = netns.write(name, '{"status": "passed"}')
        assert client.use(tool, **arguments)["status"] == json.loads(evidence.read_text())["status"] == "error"


def test_a_failure_is_explained_and_stays_small(netns, client):
    netns.bgp((1, 2)).save(UP, *[route("r1", "192.168.2.0/24", present=False) for _ in range(2000)])
    valid = client.use("validate")
    assert valid["status"] == "valid" and "untested" in valid["verdict"] and "DO NOT APPLY" not in json.dumps(valid).upper()
    result = client.use("dry_run", path=".", keep_lab=True)
    assert (result["status"], result["passed"], result["failed"]) == ("failed", 1, 2000) and len(json.dumps(result)) < 12_000
    assert validate(json.loads(Path(result["evidence_file"]).read_text()), "report-v1.json")["summary"]["total"] == 2001
    failure = result["failures"][0]
    assert "\n" not in failure["excerpt"]
    assert "192.168.2.0/24" in netns.call("-c", failure["next_command"].replace("netdryrun", PROGRAM, 1), program=["sh"])[1]
    netns.save(UP)
    assert client.use("run_checks")["verdict"] == "CHECKS PASSED (only what the checks cover)"
    for status in "destroyed", "not_up":
        assert client.ask("tools/call", name="destroy_lab")["result"]["structuredContent"] == {"status": status, "lab": "test"}
        assert netns.processes() == [client.server.pid]


@pytest.mark.parametrize("client", [REAL_CLOCK], indirect=True)
def test_a_run_reports_progress_blocks_nothing_and_can_be_cancelled(netns, client):
    netns.bgp((1, 2)).save(route("r1", "10.9.0.0/16", timeout=800))
    client.send("tools/call", id=7, meta={**STATELESS, "progressToken": "t"}, name="dry_run")
    while "route 10.9.0.0/16" not in client.receive()["params"]["message"]:
        pass
    assert len(client.ask("tools/list")["result"]["tools"]) == 8
    client.send("notifications/cancelled", requestId=7)
    wait_for(lambda: netns.processes() == [client.server.pid])
    assert client.ask("ping")["id"] == "q"  # And no answer to the cancelled call.
    assert json.loads((netns.folder / "netdryrun-report.json").read_text())["status"] == "error"


def test_paths_are_confined_to_the_root(netns, client):
    outside = netns.sibling("outside").bgp((1, 2)).save(UP).folder
    (netns.folder / "link").symlink_to(outside)
    netns.write("by-lab/netdryrun.yml", (outside / "netdryrun.yml").read_text().replace("lab.clab", "../link/lab.clab"))
    shutil.copytree(outside, netns.folder / "by-bind", ignore=shutil.ignore_patterns("r1"))
    (netns.folder / "by-bind/r1").symlink_to(outside / "r1")
    shutil.copytree(outside, netns.folder / "by-report")
    (netns.folder / "by-report/netdryrun-report.json").symlink_to(outside / "stolen")
    for path in str(outside), "../outside", "link", "by-lab", "by-bind", "by-report":
        assert "outside the root" in client.use("dry_run", path=path)["error"], path
    for path in "../outside", "link", "by-lab":
        assert "outside the root" in client.use("destroy_lab", path=path)["error"], path
    assert "outside the root" in client.use("compare", before="link", after="by-report")["error"]
    assert "outside the root" in client.use("record_baseline", path="link", force=True)["error"]
    assert not list(outside.glob("stolen")) and not list(outside.glob("*.json"))


def test_record_and_compare(netns, client):
    netns.sibling("lab/before").bgp((1, 2)).save()
    netns.sibling("lab/after").bgp((1, 2), (2, 3)).save()
    assert client.use("record_baseline", path="before")["status"] == "recorded"
    assert "exists" in client.use("record_baseline", path="before")["error"]
    result = client.use("compare", before="before", after="after")
    assert result["status"] == "failed" and "192.168.3.0/24 now reaches r1, r2, r3" in result["undeclared"]
    validate(json.loads(Path(result["evidence_file"]).read_text()), "compare-v1.json")


@pytest.mark.skipif(not shutil.which("go"), reason="Go is not installed")
@pytest.mark.long
def test_the_official_go_client(netns, tmp_path):
    build = subprocess.run(["go", "build", "-o", tmp_path / "client", "."], cwd=Path(__file__).parent / "mcp_client",
                           env={**os.environ, "GOFLAGS": "-buildvcs=false"}, capture_output=True, text=True)
    if build.returncode != 0 and "go: " in build.stderr:
        pytest.skip(f"the SDK cannot be had: {build.stderr}")
    netns.bgp((1, 2)).save(UP)
    status, output = netns.call(PROGRAM, "mcp", "--runtime", "netns", *QUICK, program=[tmp_path / "client"])
    assert status == 0, output
    seen = json.loads(output)
    assert seen["version"] == "2026-07-28" and seen["progress"] > 0 and "bgp_route" in seen["check_types"]["types"]
    assert seen["tools"] == ["dry_run", "run_checks", "validate", "check_types", "compare", "record_baseline", "mutate", "destroy_lab"]
    assert validate(seen["dry_run"], "mcp-result-v1.json")["status"] == "passed"
