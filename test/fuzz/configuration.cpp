// The input is a router's configuration. Every policy in it is then applied to a route.
#include "netdryrun/platform/frr/configuration.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/explain/policy.hpp"
#include "netdryrun/platform/bird/configuration.hpp"

using namespace netdryrun;

namespace {

explain::Announcement some_route() {
    return {"ipv4-unicast", net::Prefix::parse("10.1.0.0/16"), "1 2", std::set<std::string>{"1:1"}};
}

void read_as_bird(const std::string& text) {
    using platform::bird::SourceFile;
    const auto find = [&](const std::string& path) {
        return path == "/bird.conf" ? std::vector<SourceFile>{{path, path, text}} : std::vector<SourceFile>();
    };
    try {
        platform::bird::Document document("/bird.conf", find);
        document.rewritten({});
        const auto config = platform::bird::read_configuration(std::move(document), {{"eth1"}});
        for (const auto& [name, filter] : config.policies.filters) {
            auto route = some_route();
            filter.run(route);
        }
    } catch (const Error&) { // Past the limit on size.
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    net::Configuration config;
    platform::frr::read_configuration(platform::frr::parse_statements({data, size}), "frr.conf", config);
    for (const auto& name : config.policies.names()) {
        auto route = some_route();
        explain::apply_policy(config.policies, name, explain::first_line(config.policies, name), route);
    }
    read_as_bird({data, size});
    return 0;
}
