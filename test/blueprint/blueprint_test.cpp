#include "netdryrun/blueprint/blueprint.hpp"
#include "netdryrun/topology/topology.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

namespace {

using Topic = platform::Notice::Topic;

using Texts = std::map<std::string, std::string>;

struct Drawn {
    explicit Drawn(const Texts& texts, const platform::LabLimits& limits = {}) {
        std::vector<platform::SourceFile> files;
        for (const auto& [path, text] : texts)
            files.push_back({path, text});
        lab = blueprint::draw("unit", files, limits);
        topology = topology::parse(file("topology.clab.yml"), "/lab/topology.clab.yml",
                                   {.allow_missing_files = true});
    }

    const std::string& file(const std::string& path) const { return lab.files.at(path).text; }
    const std::string& config(const std::string& node) const { return file("configs/" + node + "/frr.conf"); }

    std::string links() const {
        Strings all;
        for (const auto& link : topology.links)
            all.push_back(link.ends[0].str() + " " + link.ends[1].str());
        return join(all);
    }

    std::string commands(const std::string& node) const {
        Strings all;
        for (const auto& line : topology.find(node)->exec)
            all.push_back(line.text);
        return join(all, "; ");
    }

    std::string notices(Topic topic) const {
        std::string text;
        for (const auto& notice : lab.notices)
            if (notice.topic == topic)
                text += fmt::format("{}:{}: {}\n", notice.file, notice.line, notice.text);
        return text;
    }

    blueprint::Blueprint lab;
    topology::Topology topology;
};

std::string refusal_of(const std::map<std::string, std::string>& texts) {
    try {
        const Drawn drawn(texts);
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

} // namespace

BOOST_AUTO_TEST_SUITE(blueprints)

BOOST_AUTO_TEST_CASE(links_come_from_shared_subnets_and_keep_their_names) {
    const Drawn drawn(
        Texts{{"a.conf", "int eth0\n ip address 10.0.0.0/31\nint swp1.100\n ipv6 address 2001:db8::1/64\n"
                         "int lo\n ip address 10.9.0.1/24\nint lan\n ip address 10.8.0.1/24\n"},
              {"b/frr.conf", "int Ethernet1/1\n ip address 10.0.0.1/31\nint x\n ipv6 address 2001:DB8::2/64\n"
                             "int lo\n ip address 10.9.0.2/24\nip route 10.7.0.0/16 Ethernet1/1\n"},
              {"c/zebra.conf", "hostname zebra\nint y\n ipv6 address 2001:db8::3/64\n"},
              {"c/ospfd.conf", "router ospf\n"}});
    BOOST_TEST(drawn.links() == "a:eth0 b:Ethernet1-1, a:lan elsewhere:eth1, a:swp1.100 bridge1:eth1, "
                                "b:x bridge1:eth2, c:y bridge1:eth3");
    BOOST_TEST(contains(drawn.config("b"), "ip route 10.7.0.0/16 Ethernet1-1\n"));
    BOOST_TEST(drawn.file("configs/c/daemons").ends_with("run.\nospfd=yes\n"));
}

BOOST_AUTO_TEST_CASE(a_terminals_transcript_may_hold_several_routers) {
    const Drawn drawn(
        Texts{{"paste.txt", "\xef\xbb\xbfLast login: today\r\nadmin@jump:~$ ssh a\r\n\r\n"
                            "Hello, this is FRRouting (version 9.1).\r\na# show run\r\n"
                            "Building configuration...\r\n\r\nCurrent configuration:\r\n!\r\n"
                            "frr version 9.1_git\r\nlog syslog\r\nend\r\na# exit\r\nb# sh run\r\n"
                            "Current configuration:\r\nhostname core\r\nb#\r\nlogout\r\n"}});
    BOOST_TEST(join(drawn.topology.node_names()) == "a, core");
    BOOST_TEST(drawn.topology.find("a")->image.ends_with(":9.1.0"));
    BOOST_TEST(drawn.config("a") == "!\nfrr version 9.1_git\n! set aside: log syslog\n");
    BOOST_TEST(drawn.config("core") == "hostname core\n");
    BOOST_TEST(drawn.notices(Topic::set_aside) == "paste.txt:11: 'log syslog': a lab has no syslog\n");
}

BOOST_AUTO_TEST_CASE(an_entry_goes_with_a_condition_that_no_route_can_meet) {
    const Drawn drawn(
        Texts{{"a.conf", "rpki\n rpki cache 10.0.0.1 323 preference 1\nexit\nroute-map IN deny 10\n"
                         " match rpki invalid\nexit\nroute-map IN permit 20\n match rpki notfound\nexit\n"
                         "router bgp 1\n bmp targets T\n  bmp connect 10.0.0.2 port 5000\n exit\n"}});
    BOOST_TEST(drawn.config("a") == R"(! set aside: rpki
! set aside:  rpki cache 10.0.0.1 323 preference 1
! set aside: exit
! set aside: route-map IN deny 10
! set aside:  match rpki invalid
! set aside: exit
route-map IN permit 20
! set aside:  match rpki notfound
exit
router bgp 1
 bmp targets T
! set aside:   bmp connect 10.0.0.2 port 5000
 exit
)");
    BOOST_TEST(drawn.file("configs/a/daemons").ends_with("bgpd=yes\nbgpd_options=\"-M bmp\"\n"));
}

BOOST_AUTO_TEST_CASE(a_stub_announces_what_its_neighbor_accepts_and_knows_its_password) {
    const Drawn drawn(Texts{{"a.conf", R"(interface up
 ip address 10.0.0.1/30
 ipv6 address 2001:db8::1/64
ip prefix-list CUSTOMER permit 203.0.113.0/24 ge 25
route-map IN permit 10
 match ip address prefix-list CUSTOMER
router bgp 65001
 neighbor G peer-group
 neighbor G remote-as 1.10
 neighbor G password hunter2
 neighbor 10.0.0.2 peer-group G
 neighbor 2001:db8::2 remote-as 65546
 address-family ipv4 unicast
  neighbor G route-map IN in
 address-family ipv6 unicast
  neighbor 2001:db8::2 activate
)"}});
    BOOST_TEST(drawn.links() == "a:up as65546:eth1");
    for (const auto* line : {" ip address 10.0.0.2/30\n ipv6 address 2001:db8::2/64\n", "router bgp 65546\n",
                             "unicast\n  network 203.0.113.0/25\n  neighbor", "  network 3fff:0:1::/48\n",
                             " neighbor 10.0.0.1 password hunter2\n"})
        BOOST_TEST(contains(drawn.config("as65546"), line), line);
    BOOST_TEST(contains(drawn.notices(Topic::secrets), "configs/a/frr.conf, configs/as65546/frr.conf"));
    for (const auto& notice : drawn.lab.notices)
        BOOST_TEST(!contains(notice.text, "hunter2"));
}

BOOST_AUTO_TEST_CASE(an_unnumbered_link_is_listed_and_not_made) {
    const Drawn drawn(
        Texts{{"a.conf", "interface p1\n description to b\nrouter bgp 1\n neighbor p1 interface remote-as 2\n"
                         " neighbor p2 interface remote-as 3\n"},
              {"b.conf", "router bgp 2\n neighbor p9 interface remote-as 1\n neighbor p9 description A\n"}});
    BOOST_TEST(drawn.links() == "");
    BOOST_TEST(drawn.file("topology.clab.yml").ends_with(R"(  links:
    # - endpoints: ["a:p1", "b:p9"]
    # - endpoints: ["a:p2", "ROUTER:INTERFACE"]
)"));
}

BOOST_AUTO_TEST_CASE(addresses_that_are_set_elsewhere_follow_from_the_sessions) {
    const Drawn drawn(
        Texts{{"a.conf", "router bgp 1\n bgp router-id 10.9.0.1\n neighbor 10.0.0.2 remote-as 2\n"
                         " network 10.9.0.1/32\n"},
              {"b.conf", "router bgp 2\n neighbor 10.0.0.1 remote-as 1\n"}});
    BOOST_TEST(drawn.links() == "a:eth1 b:eth1");
    BOOST_TEST(drawn.commands("a") ==
               "ip address add 10.9.0.1/32 dev lo; ip address add 10.0.0.1/30 dev eth1");
    BOOST_TEST(drawn.commands("b") == "ip address add 10.0.0.2/30 dev eth1");
}

BOOST_AUTO_TEST_CASE(vrfs_are_created_or_else_set_aside_whole) {
    const std::map<std::string, std::string> files{
        {"a.conf",
         "vrf red\n ip route 0.0.0.0/0 10.0.0.2\nexit-vrf\ninterface p vrf red\n ip address 10.0.0.1/30\n"
         "exit\nrouter bgp 1 vrf red\n neighbor 10.0.0.2 remote-as 2\nexit\nhostname a\n"}};
    const Drawn with(files), without(files, {.has_vrfs = false});
    BOOST_TEST(with.links() == "a:p as2:eth1");
    BOOST_TEST(with.commands("a") == "ip link add name red type vrf table 1001; ip link set dev red up; "
                                     "ip link set dev p master red");
    BOOST_TEST(without.links() + without.commands("a") == "");
    BOOST_TEST(std::ranges::count(without.config("a"), '!') == 9);
}

BOOST_AUTO_TEST_CASE(bad_input_is_refused_at_its_place) {
    const std::string router = "interface p\n ip address 10.0.0.1/24\n";
    BOOST_TEST(refusal_of({{"a.conf", router}, {"b.conf", router}}) ==
               "b.conf:2: b has the address 10.0.0.1, and so has a at a.conf:2");
    BOOST_TEST(refusal_of({{"a.conf", "hostname x\n"}, {"b.conf", "hostname x\n"}}) ==
               "b.conf: this router is named x, and so is the one in a.conf");
    BOOST_TEST(
        refusal_of({{"a.cfg", "hostname x\ninterface Gi0/0\n ip address 10.0.0.1 255.0.0.0\n"}}) ==
        "a.cfg:3: this is not an FRR configuration: FRR has no line like 'ip address 10.0.0.1 255.0.0.0'");
    BOOST_TEST(refusal_of({{"a.conf", "Dear all,\nhello\n"}}).starts_with("a.conf:1: this is not an FRR"));
    BOOST_TEST(refusal_of({{"a.conf", ""}}).ends_with("it configures nothing"));
    BOOST_TEST(refusal_of({{"README", "Dear all,\n"}}) == "found no router's configuration in 1 file");
}

BOOST_AUTO_TEST_SUITE_END()
