// The queries that only an explanation asks.
#include "netdryrun/platform/frr/configuration.hpp"
#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/reader.hpp"

namespace netdryrun::platform::frr {

bool Reader::operator()(const net::ConfigurationQuery& /*query*/) {
    // It holds passwords, so no report keeps it.
    const auto* reply = dialogue_.ask(vtysh("show running-config"), Dialogue::Role::overview);
    if (!reply)
        return false;
    if (!trim(reply->output).ends_with("\nend"))
        throw Unready("its running configuration is cut short");
    read_configuration(parse_statements(reply->output), "", state_.configuration.emplace());
    return true;
}

bool Reader::operator()(const net::RecipientsQuery& query) {
    if (!store(state_.vrfs[query.vrf][query.prefix].paths, paths_for(query.vrf, query.prefix)))
        return false;
    const auto entry = Json::of(*show_paths(query.vrf, query.prefix));
    // Newer releases list them with each path.
    auto holders = entry["paths"].items();
    holders.push_back(entry);
    for (const auto holder : holders)
        for (const auto& [neighbor, details] : holder["advertisedTo"].members())
            state_.recipients.emplace(neighbor);
    return true;
}

} // namespace netdryrun::platform::frr
