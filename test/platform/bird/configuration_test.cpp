// BIRD's configuration language, and the line that decides about a route.
#include "netdryrun/platform/bird/bird.hpp"
#include "netdryrun/platform/bird/configuration.hpp"
#include "netdryrun/platform/table.hpp"
#include "support/expect.hpp"
#include "support/files.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(bird_configuration)

namespace {

net::Configuration parsed(const std::string& text) {
    using platform::bird::SourceFile;
    return platform::bird::read_configuration({"bird.conf",
                                               [&](const std::string& path) {
                                                   return std::vector<SourceFile>{{path, path, text}};
                                               }},
                                              {});
}

// "accepts 3" or "rejects 2", with the line, and then "?" if there is a doubt.
std::string outcome(const net::Configuration& config, const std::string& neighbor, const std::string& prefix,
                    const std::string& as_path = "65002", const std::set<std::string>& communities = {}) {
    net::Announcement route{"ipv4-unicast", net::Prefix::parse(prefix), as_path, communities};
    const auto& settings = config.bgp.at("default").neighbors.at(neighbor).families.at(route.family);
    const auto trace = config.policies.filters.at(settings.value(net::Setting::filter_in)).run(route);
    return fmt::format("{} {}{}", trace.permits ? "accepts" : "rejects", trace.line->line,
                       trace.doubt ? "?" : "");
}

net::Configuration importing_by_f(const std::string& definitions) {
    return parsed(definitions +
                  "\nprotocol bgp { local as 1; neighbor 10.0.0.2 as 65002; ipv4 { import filter f; }; }");
}

bool holds(const std::string& condition) {
    const auto config =
        importing_by_f("define AS = 65000 + 2;\nfilter f { if " + condition + " then accept; reject; }");
    const auto result = outcome(config, "10.0.0.2", "10.1.0.0/16", "65002 7 8", {"1:2", "1:2:3"});
    BOOST_TEST(!contains(result, "?"), condition);
    return result.starts_with("accepts");
}

} // namespace

BOOST_AUTO_TEST_CASE(conditions_mean_what_they_do_in_bird) {
    for (const auto* condition :
         {"net ~ [ 10.0.0.0/8+ ]", "net ~ [ 10.1.2.0/24- ]", "net ~ [ 1.0.0.0/8, 10.0.0.0/8{16,24} ]",
          "net ~ 10.0.0.0/8", "net.len < 17 && net.type = NET_IP4", "net.ip.mask(8) = 10.0.0.0",
          "bgp_path.first = AS", "bgp_path.last ~ [ 1..9 ]", "bgp_path ~ [= AS * 8 =]", "bgp_path ~ [ 7 ]",
          "7 ~ bgp_path", "(1,2) ~ bgp_community", "bgp_community ~ [ (1, *) ]", "source = RTS_BGP",
          "bgp_large_community ~ [ (1, 1..2, *) ]", "delete(bgp_community, [ (1, *) ]).len = 0",
          "from = 10.0.0.2", "proto = \"bgp1\"", "!(net.len > 24) || roa_check(r4) = ROA_VALID"})
        BOOST_TEST(holds(condition), condition);
    for (const auto* condition :
         {"net ~ [ 10.0.0.0/8 ]", "net ~ [ 10.0.0.0/8{17,24}, ::/0+ ]", "net !~ [ 10.1.0.0/16 ]",
          "bgp_path ~ [= ? 8 =]", "bgp_path.len >= 4", "(2,1) ~ bgp_community",
          "roa_check(r4) = ROA_INVALID && false", "true || true && false"})
        BOOST_TEST(!holds(condition), condition);
}

BOOST_AUTO_TEST_CASE(the_line_that_decides_is_found_through_functions_and_sets) {
    const auto config = importing_by_f(R"(define BOGONS = [
    192.168.0.0/16+, # 2
    172.16.0.0/12+ ];
function is_bogon() { if net ~ BOGONS then return true; return false; }
function allowed(int peer_as)
prefix set nets;
{
    nets = [ 10.1.0.0/16,
             10.8.0.0/13{16,24} ]; /* 9 */
    case bgp_path.len { 1, 2: return net ~ nets; else: return false; }
}
filter f {
    if is_bogon() then { print "bogon; ", net; reject; }
    if bgp_path.first != 65002 then
        reject "not yours";
    if allowed(65002) then accept;
    else reject;
})");
    BOOST_TEST(outcome(config, "10.0.0.2", "172.17.0.0/16") == "rejects 3");
    BOOST_TEST(outcome(config, "10.0.0.2", "10.1.0.0/16", "7") == "rejects 14");
    BOOST_TEST(outcome(config, "10.0.0.2", "10.9.0.0/24") == "accepts 9");
    BOOST_TEST(outcome(config, "10.0.0.2", "10.1.1.0/24") == "rejects 8");
    BOOST_TEST(outcome(config, "10.0.0.2", "10.1.0.0/16", "65002 1 2") == "rejects 10");
    const auto by_flag = importing_by_f(R"(define OURS = [ 10.1.0.0/16 ];
function is_ours() -> bool { if net ~ OURS then return true; return false; }
filter f { bool ok = is_ours(); if !ok then reject; accept; })");
    BOOST_TEST(outcome(by_flag, "10.0.0.2", "10.2.0.0/16") == "rejects 1");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_known_is_a_doubt) {
    for (const auto* text : {"filter f { if roa_check(r4) = ROA_INVALID then reject; accept; }",
                             "function g() { g(); } filter f { g(); accept; }", "filter f { if * then; }",
                             "define A = A; filter f { if A then accept; reject; }"})
        EXPECT_CONTAINS(outcome(importing_by_f(text), "10.0.0.2", "10.0.0.0/8"), "?");
    const auto rejected_anyway =
        importing_by_f("filter f { if roa_check(r4) = ROA_INVALID then reject;\nreject; }");
    BOOST_TEST(outcome(rejected_anyway, "10.0.0.2", "10.0.0.0/8") == "rejects 2");
}

BOOST_AUTO_TEST_CASE(a_limit_that_only_warns_is_none) {
    const auto is_limited = [](std::string_view action) {
        const auto config = parsed(fmt::format(
            "protocol bgp p {{ local as 1; neighbor 10.0.0.2 as 2; ipv4 {{ import limit 5 action {}; }}; }}",
            action));
        return config.bgp.at("default")
                   .neighbors.at("10.0.0.2")
                   .families.at("ipv4-unicast")
                   .find(net::Setting::prefix_limit) != nullptr;
    };
    BOOST_TEST(is_limited("restart"));
    BOOST_TEST(!is_limited("warn"));
}

BOOST_AUTO_TEST_CASE(templates_includes_and_pipes_are_followed) {
    const auto lab =
        topology::load(test::source_folder() / "test/platform/bird/recorded/lab/topology.clab.yml");
    const auto config = platform::bird::platform().configuration(lab, *lab.find("r1"));
    const auto& bgp = config.bgp.at("default");
    BOOST_TEST(bgp.line.value == "65001");
    const auto* limit =
        bgp.neighbors.at("10.0.4.3").families.at("ipv4-unicast").find(net::Setting::prefix_limit);
    BOOST_REQUIRE(limit);
    EXPECT_CONTAINS(fmt::format("{}:{} {}", limit->file, limit->line, limit->value), "peers/down.conf:4 1");
    BOOST_TEST(bgp.neighbors.at("anyone").listens_to.size() == 1U);
    BOOST_TEST(outcome(config, "10.0.3.3", "172.16.3.0/24") == "accepts 5");
    // The pipe rejects it, for the tag that this line has set.
    BOOST_TEST(outcome(config, "10.0.3.3", "172.16.66.0/24") == "rejects 5");
    for (const auto& [identity, line] : config.lines)
        BOOST_TEST(!contains(identity + line.text, "hunter2"));
}

BOOST_AUTO_TEST_CASE(a_file_that_includes_itself_ends) {
    const auto includes = [](int count) {
        std::string text;
        while (count-- > 0)
            text += "include \"bird.conf\";\n";
        return text;
    };
    BOOST_TEST(parsed(includes(1)).lines.empty());
    BOOST_CHECK_THROW(parsed(includes(9)), Error);
}

BOOST_AUTO_TEST_CASE(a_node_is_bird_by_its_image_or_its_file) {
    const test::LabFolder folder(R"(name: unit
topology:
  defaults: {kind: linux, image: debian}
  nodes:
    by_image: {image: example/BIRD2:latest}
    by_file: {binds: [a.conf:/usr/local/etc/bird.conf]}
    by_cmd: {binds: [a.conf:/srv/rs.conf], cmd: "sh -c 'sleep 1; exec bird -fc /srv/rs.conf'"}
    inherits_image: {image: frr, binds: [a.conf:/etc/bird.conf]}
    inherits_file: {image: frr, binds: [a.conf:/etc/bird.conf, a.conf:/etc/frr/frr.conf]}
    mentions_it: {binds: [a.conf:/srv/rs.conf], cmd: echo bird -c /srv/rs.conf}
)");
    folder.write("a.conf", "");
    BOOST_CHECK_NO_THROW(folder.with_checks({"type: bgp_session, node: by_file, neighbor: 10.0.0.2"}));
    Strings found;
    for (const auto& node : topology::load(folder.path("lab.yml")).nodes)
        found.push_back(fmt::format("{}={}", node.name, platform::detect(node)->name()));
    std::ranges::sort(found);
    BOOST_TEST(
        join(found, " ") ==
        "by_cmd=bird by_file=bird by_image=bird inherits_file=frr inherits_image=bird mentions_it=linux");
}

BOOST_AUTO_TEST_SUITE_END()
