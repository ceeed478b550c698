#include "netdryrun/base/error.hpp"
#include "netdryrun/net/address.hpp"
#include "netdryrun/net/as_path.hpp"
#include "netdryrun/net/community.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(values)

BOOST_AUTO_TEST_CASE(prefixes_are_normalized) {
    for (const auto& [given, normal] : {std::pair{"10.0.0.1/24", "10.0.0.0/24"},
                                        {"10.1.2.3", "10.1.2.3/32"},
                                        {"10.255.0.1/9", "10.128.0.0/9"},
                                        {"2001:DB8:0::1", "2001:db8::1/128"},
                                        {"2001:db8::ff/121", "2001:db8::80/121"},
                                        {"1.2.3.4/0", "0.0.0.0/0"}})
        BOOST_TEST(net::Prefix::parse(given).value().str() == normal);
    for (const auto* bad :
         {"10.0.0/24", "10.0.0.0/33", "::/129", "10.0.0.0/", "010.0.0.1", "10.0.0.0/-1", ""})
        BOOST_TEST(!net::Prefix::parse(bad), bad);
}

BOOST_AUTO_TEST_CASE(the_next_prefix_carries_and_ends) {
    BOOST_TEST(net::Prefix::parse("10.0.255.0/24")->next()->str() == "10.1.0.0/24");
    BOOST_TEST(!net::Prefix::parse("255.255.255.0/24")->next());
}

BOOST_AUTO_TEST_CASE(a_community_name_equals_its_number) {
    BOOST_TEST(net::normalize_community("NO_EXPORT").value() == "65535:65281");
    BOOST_TEST(net::normalize_community("065000:01").value() == "65000:1");
    BOOST_TEST(net::normalize_community("4200000000:1:2").value() == "4200000000:1:2");
    for (const auto* bad : {"65536:1", "1", "1:2:3:4", "a:b", "1:"})
        BOOST_TEST(!net::normalize_community(bad), bad);
}

BOOST_AUTO_TEST_CASE(as_path_patterns_work_as_on_routers) {
    const auto matches = [](const char* pattern, const char* path) {
        return net::AsPathPattern(pattern).matches(path).value();
    };
    BOOST_TEST(matches("_65001_", "65001"));
    BOOST_TEST(matches("_65001_", "1 {65001,2}"));
    BOOST_TEST(!matches("_6500_", "65001"));
    BOOST_TEST(matches("6500", "65001"));
    BOOST_TEST(matches("^$", ""));
    BOOST_TEST(matches("^[0-9_]+$", "1 2"));
    BOOST_TEST(matches(R"(^(?!.*\b666\b))", "1 6666"));
    BOOST_TEST(!matches(R"(^(?!.*\b666\b))", "1 666"));
    BOOST_CHECK_THROW(net::AsPathPattern("("), Error);
    BOOST_TEST(!net::AsPathPattern(R"(^(\d+)+$)").matches(std::string(60, '1') + " 2").has_value());
    BOOST_TEST(net::normalize_as_path(" 1.10   {2,3} ") == "65546 {2,3}");
}

BOOST_AUTO_TEST_CASE(text_cannot_drive_a_terminal_or_a_shell) {
    BOOST_TEST(one_line("a\x1b[2J\r\nb\xff\xc2\x9b") == "a\\x1b[2J b\\x9b");
    BOOST_TEST(one_line(std::string(8, 'a') + "\xc3\xa9\xc3\xa9\xc3\xa9", 12) == "aaaaaaaa...");
    BOOST_TEST(shell_line({"echo", "it's; $(x)", ""}) == R"(echo 'it'\''s; $(x)' '')");
}

BOOST_AUTO_TEST_SUITE_END()
