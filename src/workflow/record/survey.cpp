#include "netdryrun/workflow/record/survey.hpp"

namespace netdryrun::workflow {
namespace {

using input::YamlValue;

template <class Items>
YamlValue list_of(const Items& items) {
    Strings texts;
    for (const auto& item : items)
        texts.push_back(item.str());
    return YamlValue::list(texts);
}

// One that comes from a MAC address differs from boot to boot.
bool is_steady(const net::Address& address) {
    const bool is_generated = address.is_v6 && address.bytes[11] == 0xff && address.bytes[12] == 0xfe;
    return !address.is_loopback() && !address.is_link_local() && !is_generated;
}

// Labs often make their hosts from the routers' image.
bool learns_nothing(const net::NodeState& router) {
    for (const auto& [vrf, table] : router.vrfs)
        for (const auto& [prefix, state] : table)
            if (std::ranges::any_of(state.routes, net::is_learned, &net::Route::protocol))
                return false;
    return router.sessions.empty();
}

bool may_have_neighbors(const net::IgpState& igp, const net::AdjacencyQuery& query) {
    return std::ranges::any_of(igp.neighbors, [&](const net::IgpNeighbor& neighbor) {
        return neighbor.protocol == query.protocol && (neighbor.vrf.empty() || neighbor.vrf == query.vrf);
    });
}

// An interface says enough if one router is on it, and a router ID that is not configured may change.
Survey::Check adjacency_check(const net::AdjacencyQuery& query, const net::IgpNeighbor& neighbor,
                              const net::IgpState& igp) {
    Survey::Check check{"adjacency", query.vrf, {{"protocol", query.protocol}}};
    const bool is_shared = std::ranges::any_of(igp.neighbors, [&](const net::IgpNeighbor& other) {
        return other.interface == neighbor.interface && other.id != neighbor.id;
    });
    const auto address = net::Address::parse(neighbor.id);
    if (!neighbor.interface.empty())
        check.keys.emplace_back("interface", neighbor.interface);
    if (neighbor.interface.empty() || (is_shared && (!address || is_steady(*address))))
        check.keys.emplace_back("neighbor", neighbor.id);
    return check;
}

Survey::Check advertised_check(const net::PrefixListQuery& query, const std::set<net::Prefix>& prefixes) {
    constexpr std::size_t most_listed = 100; // Beyond that nobody reviews a list, and the count stands alone.
    Survey::Check check{"bgp_advertised", query.session.vrf, {{"neighbor", query.session.neighbor}}};
    if (query.family != "ipv4-unicast")
        check.keys.emplace_back("afi", query.family);
    check.keys.emplace_back("exact", prefixes.size());
    if (!prefixes.empty() && prefixes.size() <= most_listed)
        check.keys.emplace_back("only", list_of(prefixes));
    return check;
}

/// Looks at one node.
class Surveyor {
public:
    Surveyor(engine::LiveLab& lab, std::string node) : lab_(lab), node_(std::move(node)) {}

    const std::string& node() const { return node_; }

    Task<> survey_router(const net::NodeState& router) {
        begin("adjacencies");
        const net::Query activity = net::ActivityQuery(), all_vnis = net::AllVnisQuery();
        const auto active = co_await ask(activity, "adjacencies");
        std::set<std::string> protocols;
        for (const auto& adjacency : active.igp.adjacencies)
            protocols.insert(adjacency.protocol);
        for (const auto& protocol : protocols) {
            for (const auto& entry : router.vrfs) {
                const net::AdjacencyQuery query{entry.first, protocol, ""};
                if (may_have_neighbors(active.igp, query))
                    co_await add_adjacencies(query);
            }
        }

        begin("what it advertises to other ASes");
        for (const auto& session : router.sessions) {
            for (const auto& [family, state] : session.families) {
                const net::PrefixListQuery query{
                    {session.vrf, session.neighbor}, family, net::Direction::advertised};
                if (session.established() && session.remote_as != session.local_as && state.negotiated &&
                    net::is_unicast(family) && router.vrfs.contains(session.vrf))
                    co_await add_advertised(query);
            }
        }

        begin("VNIs");
        if (!lab_.platforms().at(node_)->answers(all_vnis) && !router.unread_tables.contains("evpn"))
            co_return;
        const auto evpn = co_await ask(all_vnis, "VNIs");
        for (const auto& [number, vni] : evpn.vnis) {
            if (vni.down_because.empty())
                add({"evpn",
                     std::string(net::default_vrf),
                     {{"vni", number}, {"remote_vteps", list_of(vni.remote_vteps)}}});
            else
                survey.left_out.push_back(
                    fmt::format("VNI {} on {} is not up: {}", number, node_, vni.down_because));
        }
    }

    Task<> find_addresses() {
        const net::Query query = net::InterfacesQuery();
        const auto host = co_await ask(query, "addresses");
        const bool is_managed = lab_.topology().find(node_)->has_management_interface();
        for (const auto& interface : host.interfaces)
            for (const auto& assignment : interface.addresses)
                if (is_steady(assignment.address) &&
                    !(is_managed && interface.name == topology::management_interface))
                    addresses.try_emplace(assignment.address.is_v6, assignment.address);
    }

    Task<> ping_all(const std::vector<net::Address>& targets) {
        begin("the hosts that answer its pings");
        std::set<net::Address> answering;
        const auto ping_one = [&](const net::Address& target) { return ping(target, answering); };
        co_await process::for_each(targets, ping_one);
        for (const auto& target : answering)
            add({"ping", std::string(net::default_vrf), {{"target", target.str()}}});
    }

    Survey survey;
    std::map<bool, net::Address> addresses; ///< A host's first, by whether it is IPv6.

private:
    void begin(std::string heading) { survey.sections.push_back({node_, std::move(heading), {}}); }
    void add(Survey::Check check) { survey.sections.back().checks.push_back(std::move(check)); }

    // Empty if the node cannot be read, or its platform cannot tell.
    Task<net::NodeState> ask(const net::Query& query, const char* what) {
        const net::Questions questions{{node_, query}};
        engine::Reading reading;
        co_await lab_.read(questions, reading);
        if (reading.state.unreadable.empty())
            co_return reading.state.of(node_);
        survey.left_out.push_back(
            fmt::format("the {} of {} cannot be read: {}", what, node_, reading.state.unreadable.at(node_)));
        co_return net::NodeState();
    }

    Task<> add_adjacencies(const net::AdjacencyQuery& query) {
        const net::Query asked = query;
        const auto state = co_await ask(asked, "adjacencies");
        std::set<std::pair<std::string, std::string>> seen; // IS-IS lists a neighbor for each level.
        for (const auto& neighbor : state.igp.neighbors) {
            if (!neighbor.is_up)
                survey.left_out.push_back(fmt::format("{} from {} to {} is {}", query.protocol, node_,
                                                      neighbor.id, neighbor.state));
            else if (seen.emplace(neighbor.interface, neighbor.id).second)
                add(adjacency_check(query, neighbor, state.igp));
        }
    }

    Task<> add_advertised(const net::PrefixListQuery& query) {
        const net::Query asked = query;
        const auto state = co_await ask(asked, "advertised prefixes");
        if (net::is_countable(state.sessions))
            add(advertised_check(query, state.sessions.front().family(query.family).listed));
    }

    Task<> ping(const net::Address& target, std::set<net::Address>& answering) {
        const net::Query query =
            net::PingQuery{.vrf = std::string(net::default_vrf), .target = target, .count = 3};
        const auto state = co_await ask(query, "pings");
        if (!state.pings.empty() && state.pings.front().replies >= 2)
            answering.insert(target);
    }

    engine::LiveLab& lab_;
    std::string node_;
};

// Each pair once, since a ping goes both ways. Among many hosts, each pings only the next few.
Task<> ping_between(std::vector<Surveyor>& hosts) {
    constexpr std::size_t most_partners = 16;
    const auto find = [](Surveyor& host) { return host.find_addresses(); };
    co_await process::for_each(hosts, find);
    std::vector<Surveyor*> addressed;
    for (auto& host : hosts)
        if (!host.addresses.empty())
            addressed.push_back(&host);

    std::vector<std::vector<net::Address>> targets(addressed.size());
    std::vector<Task<>> tasks;
    for (std::size_t i = 0; i < addressed.size(); ++i) {
        const auto& own = addressed[i]->addresses;
        for (auto j = i + 1; j < std::min(addressed.size(), i + 1 + most_partners); ++j)
            for (const auto& [is_v6, address] : addressed[j]->addresses)
                if (own.contains(is_v6) && own.at(is_v6) != address)
                    targets[i].push_back(address);
        tasks.push_back(addressed[i]->ping_all(targets[i]));
    }
    co_await process::all(std::move(tasks));
}

} // namespace

Task<Survey> survey_lab(engine::LiveLab& lab, const diff::Snapshot& snapshot) {
    std::vector<Surveyor> routers, hosts;
    for (const auto& [node, own] : lab.platforms()) {
        const bool is_router = snapshot.routers.contains(node);
        if (is_router)
            routers.emplace_back(lab, node);
        if (is_router ? learns_nothing(snapshot.routers.at(node)) : !own->routes())
            hosts.emplace_back(lab, node);
    }
    const auto survey_router = [&](Surveyor& each) {
        return each.survey_router(snapshot.routers.at(each.node()));
    };
    co_await process::both(process::for_each(routers, survey_router), ping_between(hosts));

    Survey all;
    for (auto& router : routers) {
        std::ranges::move(router.survey.sections, std::back_inserter(all.sections));
        std::ranges::move(router.survey.left_out, std::back_inserter(all.left_out));
    }
    for (auto& host : hosts) // One that has no tools to ping with is no gap in the network's record.
        std::ranges::move(host.survey.sections, std::back_inserter(all.sections));
    co_return all;
}

} // namespace netdryrun::workflow
