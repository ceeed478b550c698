// The input is a router's configuration. Every policy in it is then applied to a route.
#include "netdryrun/platform/frr/configuration.hpp"

#include "netdryrun/explain/policy.hpp"

using namespace netdryrun;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    net::Configuration config;
    platform::frr::read_configuration(platform::frr::parse_statements({data, size}), "frr.conf", config);
    for (const auto& name : config.policies.names()) {
        explain::Announcement route{"ipv4-unicast", net::Prefix::parse("10.1.0.0/16"), "1 2",
                                    std::set<std::string>{"1:1"}};
        explain::apply_policy(config.policies, name, explain::first_line(config.policies, name), route);
    }
    return 0;
}
