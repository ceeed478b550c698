#include "netdryrun/platform/bird/table_roles.hpp"

namespace netdryrun::platform::bird {
namespace {

struct TableUse {
    std::vector<const ProtocolStatus*> users; ///< Other than pipes.
    Strings piped_to;
    bool feeds_kernel = false;

    bool has_one_session() const { return users.size() == 1 && users.front()->type == "BGP"; }
    bool is_in_vrf() const {
        return !users.empty() &&
               std::ranges::none_of(users, [](auto* user) { return user->vrf() == net::default_vrf; });
    }
};
using TableUses = std::map<std::string, TableUse>;

// A pipe does not say its family, so that spreads from the tables whose family is known.
void add_pipes(const Protocols& protocols, TableUses& uses) {
    std::multimap<std::string, std::string> pipes;
    for (const auto& protocol : protocols) {
        if (protocol.type != "Pipe" || protocol.channels.empty())
            continue;
        const auto& channel = protocol.channels.front();
        pipes.emplace(channel.table(), or_empty(channel.properties, "Peer table"));
        pipes.emplace(or_empty(channel.properties, "Peer table"), channel.table());
    }
    Strings open;
    for (const auto& [table, use] : uses)
        open.push_back(table);
    while (!open.empty()) {
        const auto table = std::move(open.back());
        open.pop_back();
        for (auto [pipe, end] = pipes.equal_range(table); pipe != end; ++pipe) {
            if (uses.try_emplace(pipe->second).second)
                open.push_back(pipe->second);
            uses[table].piped_to.push_back(pipe->second);
        }
    }
}

TableUses uses_of_tables(const Protocols& protocols, bool is_v6) {
    const std::string family = is_v6 ? "ipv6" : "ipv4";
    TableUses uses;
    for (const auto& protocol : protocols) {
        for (const auto& channel : protocol.channels) {
            if (channel.name != family && channel.name != family + "-mpls")
                continue;
            auto& use = uses[channel.table()];
            use.users.push_back(&protocol);
            use.feeds_kernel |=
                protocol.type == "Kernel" && or_empty(channel.properties, "Output filter") != "REJECT";
        }
    }
    add_pipes(protocols, uses);
    return uses;
}

} // namespace

TableRoles::TableRoles(const Protocols& protocols, bool is_v6) {
    const auto uses = uses_of_tables(protocols, is_v6);
    const auto standing = [](const TableUses::value_type& entry) {
        const auto& [table, use] = entry;
        return std::tuple(!use.is_in_vrf(), use.feeds_kernel, is_one_of(table, {"master4", "master6"}),
                          use.users.size() + use.piped_to.size(), !use.has_one_session());
    };
    if (const auto first = std::ranges::max_element(uses, {}, standing);
        first != uses.end() && !first->second.is_in_vrf()) {
        main_ = first->first;
        feeds_kernel_ = first->second.feeds_kernel;
    }
    const auto may_be_private = [&](const std::string& table) {
        return table != main_ && uses.at(table).has_one_session();
    };
    for (const auto& [table, use] : uses) {
        if (use.is_in_vrf())
            in_vrfs_.insert(table);
        else if (may_be_private(table) && !use.piped_to.empty() &&
                 std::ranges::none_of(use.piped_to, may_be_private))
            sessions_own_.insert(table);
        else
            shared_.insert(table);
    }
}

} // namespace netdryrun::platform::bird
