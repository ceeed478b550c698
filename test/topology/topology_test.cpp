#include "netdryrun/topology/env_file.hpp"
#include "netdryrun/topology/expand.hpp"
#include "support/expect.hpp"
#include "support/files.hpp"

using namespace netdryrun;

BOOST_FIXTURE_TEST_SUITE(topologies, test::LabFolder)

BOOST_AUTO_TEST_CASE(nodes_inherit_from_group_kind_and_defaults) {
    for (const auto* name : {"a", "b", "n1.conf"})
        write(name, "");
    write("vars.env", "# comment\nA=file\nD=file\n");
    const auto lab = topology::load(write("any-name.txt", R"(name: t
topology:
  defaults: {kind: linux, image: d, env: {A: 1, B: 1}, exec: [first, twice], binds: ["a:/x"]}
  kinds: {linux: {image: k, env: {B: 2, C: 2}, exec: [twice]}, frr: {image: f}}
  groups: {g: {image: g, sysctls: {net.x: 1}}, routers: {kind: frr}}
  nodes:
    n1:
      group: g
      env-files: [vars.env]
      exec: ["echo __clabNodeName__ __clabLabName__ 'a b' # c"]
      binds: ["b:/x/:ro", "__clabNodeName__.conf:/y"]
    n2:
    n3: {group: routers}
    n4: {group: just-a-label, image: own}
)"));
    const auto& n1 = *lab.find("n1");
    BOOST_TEST(n1.image + lab.find("n2")->image + lab.find("n3")->image + lab.find("n4")->image == "gkfown");
    BOOST_TEST(n1.env.at("A") + n1.env.at("B") + n1.env.at("C") + n1.env.at("D") == "122file");
    BOOST_TEST_REQUIRE(n1.exec.size() == 3U);
    BOOST_TEST(join(n1.exec[2].argv, "|") == "echo|n1|clab-t|a b");
    BOOST_TEST(n1.bound_file("/x").value() == path("b"));
    BOOST_TEST(n1.bound_file("/y").value() == path("n1.conf"));
    BOOST_TEST(lab.files.size() == 4U);
    BOOST_TEST(lab.find("n3")->kind == "frr");
}

BOOST_AUTO_TEST_CASE(of_entries_that_are_written_alike_the_first_counts) {
    write("a.env", "V=a\n");
    write("b.env", "V=b\n");
    const auto node = topology::load(write("t.yml", R"(name: t
topology:
  defaults: {kind: linux, exec: [echo __clabNodeName__], env-files: [a.env], binds: [a.env:/x]}
  kinds: {linux: {exec: [kind], env-files: [b.env], binds: [b.env:/x]}}
  groups: {g: {exec: [group]}}
  nodes: {n: {group: g, exec: [echo n, kind], env-files: [a.env], binds: [a.env:/x, /volume]}}
)"))
                          .nodes.at(0);
    Strings commands;
    for (const auto& line : node.exec)
        commands.push_back(line.text);
    BOOST_TEST(join(commands) == "echo n, kind, group, echo n");
    BOOST_TEST(node.env.at("V") == "b");
    BOOST_TEST(node.bound_file("/x").value() == path("b.env"));
    BOOST_TEST((node.binds.at(0).target == "/volume" && node.binds.at(0).source.empty()));
}

BOOST_AUTO_TEST_CASE(env_files_are_read_as_containerlab_reads_them) {
    const auto variables = topology::read_env_file(write("e.env", R"(# comment
A=old
export A = one two # comment
B: "say \"$A\"\n${A}!" # comment
C='$A \n # kept'
D=a#b $NONE$lower \$A
E="two
lines"
F=
)"));
    const topology::Variables expected{{"A", "one two"},         {"B", "say \"one two\"\none two!"},
                                       {"C", R"($A \n # kept)"}, {"D", "a#b $lower $A"},
                                       {"E", "two\nlines"},      {"F", ""}};
    BOOST_TEST((variables == expected));
    const auto refusal = [&](const std::string& text) {
        return error_of([&] { topology::read_env_file(write("e.env", text)); });
    };
    BOOST_TEST(refusal("A=1\nB='x\n") == "e.env:2: this quote is not closed");
    BOOST_TEST(refusal("A=1\n\nB\nC=1\n") == "e.env:3: this line is not of the form NAME=value");
    EXPECT_CONTAINS(refusal("A=x\n" + join(Strings(40, "A=$A$A"), "\n")), "more than the limit");
}

BOOST_AUTO_TEST_CASE(what_nodes_inherit_is_limited) {
    const std::string megabyte(1 << 20, 'x');
    write("big.env", "A=" + megabyte);
    const auto outcome = [&](int nodes, const std::string& defaults, const std::string& name = "t") {
        auto text =
            fmt::format("name: {}\ntopology:\n  defaults: {{kind: linux, {}}}\n  nodes:\n", name, defaults);
        for (int node = 0; node < nodes; ++node)
            text += fmt::format("    n{}:\n", node);
        return error_of([&] { topology::load(write("t.yml", text)); });
    };
    for (const auto& defaults :
         Strings{"exec: [" + megabyte + "]", "labels: {a: " + megabyte + "}", "env-files: [big.env]",
                 "cap-add: [" + join(Strings(300, "a")) + "]"}) {
        EXPECT_CONTAINS(outcome(5000, defaults), "what the nodes inherit comes to more than the limit");
        BOOST_TEST(outcome(2, defaults) == "no error");
    }
    EXPECT_CONTAINS(outcome(100, "exec: [echo __clabLabName__]", megabyte), "more than the limit");
    BOOST_TEST(outcome(5000, "exec: [echo __clabLabName__]") == "no error");
}

BOOST_AUTO_TEST_CASE(links_come_brief_or_extended) {
    const auto lab = topology::load(write("t.yml", R"(name: t
prefix: ""
topology:
  nodes: {a: {kind: linux}, b: {kind: linux}}
  links:
    - endpoints: [a:eth1, b:eth1]
    - {type: veth, mtu: 1400, endpoints: [{node: a, interface: x, mac: "02:00:00:00:00:01"}, {node: b, interface: y}]}
    - endpoints: [a:eth2, host:a2]
    - {type: dummy, endpoint: {node: b, interface: d0}}
)"));
    BOOST_TEST(lab.links[0].mtu == 9500U);
    BOOST_TEST(lab.links[1].mtu == 1400U);
    BOOST_TEST(lab.far_end("b", "y")->mac == "02:00:00:00:00:01");
    BOOST_TEST(lab.links[2].type + " " + lab.links[3].type == "host dummy");
    BOOST_TEST(lab.prefix.value().empty());
}

BOOST_AUTO_TEST_CASE(only_a_bridge_may_have_a_bar_in_its_name) {
    const auto with_kind = [&](const std::string& kind) {
        return topology::load(write("t.yml", "{name: t, topology: {nodes: {br|a: {kind: " + kind + "}}}}"));
    };
    BOOST_TEST(with_kind("bridge").nodes[0].name == "br|a");
    EXPECT_CONTAINS(error_of([&] { with_kind("linux"); }), "the node name 'br|a' may have only");
    EXPECT_CONTAINS(error_of([&] { with_kind("bridge."); }), "has the kind 'bridge.', but");
}

BOOST_AUTO_TEST_CASE(every_mistake_is_reported_with_its_place) {
    const auto file = write("t.yml", R"(name: t
topology:
  nodes:
    router1: {kind: linux, bnids: [], binds: ["gone:/x"], exec: ["echo 'a"]}
    b: {}
  links:
    - endpoints: [routr1:eth1, b:eth1]
    - endpoints: [b:eth1, router1:eth0]
)");
    BOOST_TEST(error_of([&] { topology::load(file); }) ==
               "t.yml:4:28: unknown key 'bnids' in a node; did you mean 'binds'?\n"
               "t.yml:4:47: binds: gone does not exist\n"
               "t.yml:4:66: exec: a quote or backslash in 'echo 'a' is not closed\n"
               "t.yml:5:5: node 'b' has no kind\n"
               "t.yml:7:19: the topology has no node 'routr1'; did you mean 'router1'?\n"
               "t.yml:8:19: the endpoint b:eth1 is used twice\n"
               "t.yml:8:27: router1:eth0 is the management interface; a link can use it only with "
               "'network-mode: none'");
}

BOOST_AUTO_TEST_CASE(variables_expand_as_in_containerlab) {
    setenv("UNIT_SET", "v", 1);
    setenv("UNIT_EMPTY", "", 1);
    BOOST_TEST(topology::expand_environment("$UNIT_SET ${UNIT_SET}x $UNIT_NO ${UNIT_EMPTY} $$ $1 $") ==
               "v vx $UNIT_NO $UNIT_EMPTY $ $1 $");
    BOOST_TEST(topology::expand_environment(
                   "${UNIT_EMPTY:-a} ${UNIT_EMPTY-b} ${UNIT_NO=c} ${UNIT_SET:+d} ${UNIT_NO+e}.") ==
               "a  c d .");
}

BOOST_AUTO_TEST_CASE(a_template_is_rendered_or_says_what_it_needs) {
    const auto file = write("t.clab.yml", "name: {{ .name }}\n");
    write("t.clab_vars.yml", "name: x\n");
    EXPECT_CONTAINS(error_of([&] { topology::load(file); }), "Go template, which needs containerlab");
    const auto lab =
        topology::load(file, {.render = [](const fs::path&) { return std::string(test::mixed_topology); }});
    BOOST_TEST(lab.files.contains(path("t.clab_vars.yml")));
}

BOOST_AUTO_TEST_SUITE_END()
