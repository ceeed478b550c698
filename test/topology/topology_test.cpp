#include "netdryrun/platform/frr/files.hpp"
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
    BOOST_TEST(lab.find("n3")->is_frr_kind());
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

BOOST_AUTO_TEST_CASE(the_daemons_file_is_read_as_the_shell_would) {
    const topology::FrrDaemons daemons(
        "bgpd=yes # on\r\n#ospfd=yes\nisisd=\"no\"\nstaticd=no\nbgpd_options=\" -A ::1\"\n");
    BOOST_TEST((daemons.enabled("bgpd") && daemons.enabled("staticd")));
    BOOST_TEST((!daemons.enabled("ospfd") && !daemons.enabled("isisd")));
    BOOST_TEST(daemons.setting("bgpd_options") == " -A ::1");
}

BOOST_AUTO_TEST_SUITE_END()
