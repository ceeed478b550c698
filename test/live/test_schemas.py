"""The editor schemas against the parser, which lists the keys and choices that it knows in its messages."""

import json
import re

import pytest
import yaml
from harness import ROOT, validate

CHECK_FILE = json.loads((ROOT / "schemas/netdryrun.schema.json").read_text())
INTENT = json.loads((ROOT / "schemas/intent.schema.json").read_text())
DEFINITIONS = CHECK_FILE["$defs"]
UNKNOWN = {"qqqqqqqqqqqq": 1}


def listed(output, after):
    return set(re.search(after + r" ([\w, -]+)", output)[1].split(", "))


def complaints(lab, **top):
    lab.write("netdryrun.yml", yaml.safe_dump({"lab": "lab.clab.yml", **top}))
    return lab.call("validate")[1]


@pytest.mark.heavy
def test_the_schema_has_the_parsers_keys_and_choices(netns):
    netns.bgp((1, 2)).save()

    def keys(**top):
        return listed(complaints(netns, **top), "it takes")

    assert keys(**UNKNOWN) == set(CHECK_FILE["properties"])
    assert keys(nodes={"r1": UNKNOWN}) == set(CHECK_FILE["properties"]["nodes"]["additionalProperties"]["properties"])
    assert keys(scenarios=[UNKNOWN]) == set(DEFINITIONS["scenario"]["properties"])
    assert keys(scenarios=[{"link_down": UNKNOWN}]) == set(DEFINITIONS["link"]["properties"])
    assert keys(scenarios=[{"config": UNKNOWN}]) == set(DEFINITIONS["reconfiguration"]["properties"])
    assert keys(scenarios=[{"inject_routes": UNKNOWN}]) == set(DEFINITIONS["injection"]["properties"])
    types = listed(complaints(netns, checks=[{"type": "qqqq"}]), "is not one of")
    assert types == set(DEFINITIONS["check"]["properties"]["type"]["enum"])
    for name in types:
        definition = DEFINITIONS[DEFINITIONS[name].get("$ref", name).split("/")[-1]]
        properties = definition["properties"]
        assert keys(checks=[{"type": name, **UNKNOWN}]) == set(properties)
        required = re.findall(r"check needs '(\w+)'$", complaints(netns, checks=[{"type": name, "node": "r1"}]), re.M)
        assert sorted(required) == sorted(definition.get("required") or definition["oneOf"][0]["required"])
        for key, rule in properties.items():
            assert (DEFINITIONS["check"]["properties"][key] if rule is True else rule)["description"]
            if rule is not True and "enum" in rule:
                assert listed(complaints(netns, checks=[{"type": name, key: "qqqq"}]), "is not one of") == set(rule["enum"])


def test_the_intent_schema_has_the_parsers_keys(netns):
    netns.bgp((1, 2)).save()

    def keys(line):
        netns.write("intent.yml", yaml.safe_dump({"intent": [line]}))
        return listed(netns.call("compare", ".", ".", "--intent", "intent.yml")[1], "it takes")

    prefix_change = INTENT["$defs"]["prefix_change"]["properties"]
    subjects = {name.removesuffix("_change") for name in INTENT["$defs"] if name.endswith("_change")} - {"prefix"}
    assert keys(UNKNOWN) == set(prefix_change) | subjects
    assert keys({"best_path_on": "r1", "to": UNKNOWN}) == set(prefix_change["to"]["properties"])
    assert keys({"session": {}, **UNKNOWN}) - (subjects - {"session"}) == set(INTENT["$defs"]["session_change"]["properties"])


@pytest.mark.parametrize("path", sorted(ROOT.glob("topologies/*/netdryrun.yml")), ids=lambda path: path.parent.name)
def test_the_examples_satisfy_the_schema_and_the_parser(netns, path):
    validate(yaml.safe_load(path.read_text()), "netdryrun.schema.json")
    assert netns.call("validate", path)[0] == 0
