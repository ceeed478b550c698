#include "netdryrun/platform/linux/link_extras.hpp"
#include "support/expect.hpp"

using namespace netdryrun;

BOOST_AUTO_TEST_SUITE(link_extras)

BOOST_AUTO_TEST_CASE(only_routes_added_by_hand_are_restored_whichever_ip_lists_them) {
    const std::string of_iproute2 =
        R"(3: xa    inet 10.0.0.1/24 scope global xa\       valid_lft forever preferred_lft forever
10.0.0.0/24 dev xa proto kernel scope link src 10.0.0.1
10.1.0.0/16 via 10.0.0.2 dev xa
10.2.0.0/16 via 10.0.0.2 dev xa proto 196 metric 20
10.5.0.0/16 dev xa scope link
local 10.0.0.1 dev xa table local proto kernel scope host src 10.0.0.1
-6
)";
    const auto of_busybox = replace_all(replace_all(of_iproute2, "proto kernel ", ""), "proto 196", "");
    for (const auto& listing : {of_iproute2, of_busybox}) {
        Strings commands;
        for (const auto& command : platform::linux_host::commands_to_restore("xa", listing))
            commands.push_back(shell_line(command));
        BOOST_TEST(
            join(commands, "; ") ==
            "ip -4 route add 10.5.0.0/16 dev xa scope link; ip -4 route add 10.1.0.0/16 via 10.0.0.2 dev xa");
    }
}

BOOST_AUTO_TEST_SUITE_END()
