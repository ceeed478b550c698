#pragma once

#include "netdryrun/platform/bird/birdc.hpp"
#include "netdryrun/platform/bird/overview.hpp"
#include "netdryrun/platform/linux/linux.hpp"

namespace netdryrun::platform::bird {

/// Answers each query with `birdc`.
class Reader : public linux_host::Reader {
public:
    using linux_host::Reader::Reader;
    using linux_host::Reader::operator();

    static bool covers(const net::AdjacencyQuery& query) { return query.protocol != "isis"; }

    bool operator()(const net::SessionQuery& query);
    bool operator()(const net::PrefixCountQuery& query);
    bool operator()(const net::PrefixListQuery& query);
    bool operator()(const net::OriginatedQuery& query);
    bool operator()(const net::BgpLeniencyQuery& query);
    bool operator()(const net::RouteQuery& query);
    bool operator()(const net::NextHopsQuery& query) { return (*this)(query.route); }
    bool operator()(const net::PathQuery& query);
    bool operator()(const net::RecipientsQuery& query);
    bool operator()(const net::LookupQuery& query);
    bool operator()(const net::TablesQuery& query);
    bool operator()(const net::ActivityQuery& query);
    bool operator()(const net::AdjacencyQuery& query);
    bool operator()(const net::RouterNamesQuery& query);
    bool operator()(const net::SoftwareQuery& query);
    bool operator()(const net::ConfigurationQuery& query);

private:
    using Prefixes = std::set<net::Prefix>;

    template <class... Args>
    const Reply* show(fmt::format_string<Args...> format, Args&&... args) {
        return dialogue_.ask(birdc("show " + fmt::format(format, std::forward<Args>(args)...)));
    }

    /// Null while it is awaited.
    const Overview* overview(Dialogue::Role role = Dialogue::Role::overview);
    /// The same, for a question about routes.
    const Overview* overview_of_routes(const std::string& vrf);
    Pending<Prefixes> accepted_from(const net::Session& session, const std::string& family);
    Pending<ListedRoutes> sent_over(const net::Session& session, const std::string& family);
    Pending<ListedRoutes> routes_to(const net::Prefix& prefix, bool shares_listing);
    /// Those that get the route from this protocol, or from any if it is empty.
    Pending<std::set<std::string>> recipients_of(const net::Prefix& prefix, const std::string& source = "");
    bool read_neighbors(const ProtocolStatus& protocol, net::NodeState& router);
};

} // namespace netdryrun::platform::bird
