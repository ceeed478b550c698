#pragma once

#include "netdryrun/platform/frr/vtysh.hpp"
#include "netdryrun/platform/linux/linux.hpp"

namespace netdryrun::platform::frr {

/// Answers each query with `vtysh`.
class Reader : public linux_host::Reader {
public:
    using linux_host::Reader::Reader;
    using linux_host::Reader::operator();

    bool operator()(const net::SessionQuery& query);
    bool operator()(const net::PrefixCountQuery& query);
    bool operator()(const net::RouteQuery& query);
    bool operator()(const net::PathQuery& query);
    bool operator()(const net::ActivityQuery& query);
    bool operator()(const net::TablesQuery& query);
    bool operator()(const net::LookupQuery& query);
    bool operator()(const net::OriginatedQuery& query);
    bool operator()(const net::BgpLeniencyQuery& query);
    bool operator()(const net::SoftwareQuery& query);
    bool operator()(const net::ConfigurationQuery& query);
    bool operator()(const net::RecipientsQuery& query);
    bool operator()(const net::PrefixListQuery& query);
    bool operator()(const net::NextHopsQuery& query) { return (*this)(query.route); }
    bool operator()(const net::AdjacencyQuery& query);
    bool operator()(const net::RouterNamesQuery& query);
    bool operator()(const net::VniQuery& query);
    bool operator()(const net::AllVnisQuery& query);
    bool operator()(const net::EvpnRoutesQuery& query);

private:
    template <class... Args>
    const Reply* show(fmt::format_string<Args...> format, Args&&... args) {
        return dialogue_.ask(vtysh("show " + fmt::format(format, std::forward<Args>(args)...)));
    }

    bool runs(std::string_view daemon) const { return is_in(daemon, dialogue_.facts().daemons); }
    const Reply* show_paths(const std::string& vrf, const net::Prefix& prefix);
    bool vrf_exists(const std::string& vrf);
    Pending<net::Paths> paths_for(const std::string& vrf, const net::Prefix& prefix);
    Pending<net::Paths> paths_unless_bgp_is_off(const net::RouteQuery& query);
};

} // namespace netdryrun::platform::frr
