#include "netdryrun/platform/frr/frr.hpp"
#include "netdryrun/platform/json_listing.hpp"
#include "support/device.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(whole_tables)

namespace {

struct Listed {
    std::string seen, complaint;
    platform::Reply evidence;
};

// Each entry as key=number, and then the head's "last".
Listed list_in_pieces(std::string_view text, std::size_t piece, const std::string& member = "routes") {
    Listed result;
    platform::JsonListing listing(
        {.member = member,
         .on_entry =
             [&](const std::string& key, platform::Json entry, platform::Json head) {
                 result.seen += key + "=" + entry.items().at(0)["n"].text() + head["first"].text() + " ";
             },
         .on_end = [&](platform::Json head) { result.seen += head["last"]["routes"].text(); },
         .most_entries = 3,
         .longest_whole = 1000});
    for (; text.size() > piece; text.remove_prefix(piece))
        listing.take(text.substr(0, piece));
    result.evidence = listing.close(test::prints(std::string(text)));
    result.complaint = listing.complaint();
    return result;
}

const std::string document = R"({"first": "!", "routes": {"a\"}": [{"n": 12, "x": [null, true, 1.5, {}]}],
    "routes": [{"n": "two"}]}, "last": {"routes": "end"}})";

net::NodeState tables_of_zebra(const std::string& summary, const std::string& listing,
                               const std::string& kernel = "status 0\n") {
    return test::read_state(platform::frr::platform(), net::TablesQuery(),
                            test::scripted({{"show vrf", test::prints("")},
                                            {"ip route summary", test::prints(summary)},
                                            {"ipv6 route summary", test::prints(R"({"routesTotal": 0})")},
                                            {"ip route", test::prints(listing)},
                                            {"ip -4 route", test::prints(kernel)},
                                            {"ip -6 route", test::prints("status 0\n")},
                                            {"ipv6 route", test::prints("{}")}}),
                            {"zebra"});
}

} // namespace

BOOST_AUTO_TEST_CASE(a_listing_reads_the_same_however_it_is_cut_into_pieces) {
    for (std::size_t piece = 1; piece <= document.size() + 2; ++piece) {
        const auto listed = list_in_pieces(document + "\n\n", piece);
        BOOST_TEST(listed.seen + listed.complaint == "a\"}=12! routes=two! end");
        BOOST_TEST(listed.evidence.output == document + "\n\n");
        BOOST_TEST(listed.evidence.output_bytes == 0U);
    }
    BOOST_TEST(list_in_pieces(R"({"": [{"n": 1}], "b": [{"n": 2}]})", 5, "").seen == "=1 b=2 ");
}

BOOST_AUTO_TEST_CASE(a_listing_that_is_not_whole_is_refused) {
    for (std::size_t size = 0; size < document.size(); ++size)
        BOOST_TEST(list_in_pieces(document.substr(0, size), 7).complaint != "");
    for (const auto& [text, complaint] :
         {std::pair{document + "\n{}", "broken JSON"},
          {document.substr(0, 30) + "\nvtysh: error reading from bgpd", "broken JSON"},
          {"bgpd is not running\n", "bgpd is not running"},
          {R"({"routes": []})", "an object was expected"},
          {R"({"routes": {"a": 1}})", "a list was expected"},
          {R"({"routes": {"a": [{}], "b": [{}], "c": [{}], "d": [{}]}})", "limit of 3"},
          {"{" + std::string(17U << 20U, ' '), "longer than 16 MiB"}})
        EXPECT_CONTAINS(list_in_pieces(text, 65536).complaint, complaint);
}

BOOST_AUTO_TEST_CASE(long_output_is_kept_as_its_beginning_and_its_hash) {
    const auto text = document + std::string(5000, '\n');
    const auto evidence = list_in_pieces(text, 999).evidence;
    BOOST_TEST(evidence.output == text.substr(0, 512));
    BOOST_TEST(evidence.output_bytes == text.size());
    BOOST_TEST(evidence.output_sha256 == sha256(text));
}

BOOST_AUTO_TEST_CASE(slices_that_do_not_add_up_are_no_table) {
    const std::string one_route = R"({"10.0.0.0/8": [{"protocol": "static"}]})";
    BOOST_TEST(tables_of_zebra(R"({"routesTotal": 1})", one_route).vrfs.at("default").size() == 1U);
    BOOST_CHECK_EXCEPTION(
        tables_of_zebra(R"({"routesTotal": 30000})", one_route), platform::Unready,
        [](const auto& error) { return contains(error.what(), "counted 30000 routes, and then listed 1"); });
}

BOOST_AUTO_TEST_CASE(the_kernel_has_the_last_word_on_a_whole_table) {
    const auto with_kernel = [](const std::string& kernel) {
        const std::string route = R"([{"protocol": "static", "selected": true, "installed": true}])";
        const auto state =
            tables_of_zebra(R"({"routesTotal": 2})",
                            fmt::format(R"({{"10.1.0.0/16": {0}, "10.3.0.0/16": {0}}})", route), kernel);
        Strings seen;
        for (const auto& [prefix, about] : state.vrfs.at("default"))
            if (!about.routes.at(0).active())
                seen.push_back(prefix.str() + " " + about.routes.at(0).inactive_because);
        return join(seen, "; ");
    };
    const std::string third = "10.3.0.0/16 nhid 4\n\tnexthop via 10.0.0.1 dev eth1\nblackhole 10.3.0.0/16\n";
    BOOST_TEST(with_kernel(third + "blackhole 10.1.0.0/16\nstatus 0\n") == "");
    BOOST_TEST(with_kernel("10.2.0.0/16 dev eth1\n" + third + "10.4.0.1 dev eth1\nstatus 0\n") ==
               "10.1.0.0/16 selected, but not in the kernel; 10.2.0.0/16 unknown to zebra; 10.4.0.1/32 "
               "unknown to zebra");
    for (const auto* ending : {"", "status 1\n", "Dump was interrupted and may be inconsistent.\nstatus 0\n"})
        BOOST_CHECK_THROW(with_kernel(third + ending), platform::Unready);
}

BOOST_AUTO_TEST_CASE(a_table_past_the_limit_is_refused_unread) {
    const auto state = tables_of_zebra(R"({"routesTotal": 1200001})", "% never asked");
    BOOST_TEST(state.too_large == "it has 1200001 IPv4 routes, and the limit is 1200000");
    BOOST_TEST(state.vrfs.empty());
}

BOOST_AUTO_TEST_SUITE_END()
