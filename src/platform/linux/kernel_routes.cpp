#include "netdryrun/platform/linux/kernel_routes.hpp"

#include "netdryrun/net/table.hpp"
#include "netdryrun/platform/json.hpp"
#include "netdryrun/platform/linux/line_listing.hpp"

#include <map>

namespace netdryrun::platform::linux_host {
namespace {

struct KernelEntry {
    bool is_route = false, is_local = false;
    std::string rows; ///< As printed.
};
using KernelListing = std::map<net::Prefix, KernelEntry>;

struct Row {
    net::Prefix prefix;
    bool is_route, is_local;
};

// "10.0.0.0/24 via …", "blackhole default …" or "local 10.0.0.1 dev …". Nothing for a further next hop.
std::optional<Row> parse_row(std::string_view line, bool is_v6, bool is_first) {
    const auto parts = words(line);
    if (parts.size() < 2)
        not_understood(line);
    if (!is_first && is_one_of(parts[0], {"nexthop", "cache"}))
        return std::nullopt;
    const bool discards = is_one_of(parts[0], {"blackhole", "unreachable", "prohibit"});
    const bool has_type =
        discards || is_one_of(parts[0], {"local", "broadcast", "multicast", "anycast", "throw"});
    const auto destination = parts[has_type ? 1 : 0];
    const auto prefix =
        destination == "default" ? net::Prefix({.is_v6 = is_v6}, 0) : net::Prefix::parse(destination);
    if (!prefix || prefix->is_v6() != is_v6)
        not_understood(line);
    return Row{*prefix, (discards || !has_type) && !is_in("from", parts) && !is_in("linkdown", parts),
               parts[0] == "local"};
}

KernelListing parse_listing(const Reply& reply, bool is_v6) {
    KernelListing listing;
    if (contains(reply.errors, no_table))
        return listing;
    if (reply.status != 0 || contains(reply.errors, "Dump was interrupted"))
        throw Unready("cannot list the kernel's routes: {}", reply.complaint());
    if (!reply.output.empty() && !reply.output.ends_with('\n'))
        not_understood("the kernel's routes are cut short");
    KernelEntry* entry = nullptr;
    for (const auto line : lines(reply.output)) {
        if (const auto row = parse_row(line, is_v6, !entry)) {
            entry = &listing[row->prefix];
            entry->is_local |= row->is_local;
            entry->is_route |= row->is_route;
        }
        entry->rows.append(line).push_back('\n');
    }
    return listing;
}

/// Takes the prefixes out of `ip route show`.
class WholeListing final : public LineListing {
public:
    WholeListing(bool is_v6, std::vector<net::Prefix>& prefixes) : is_v6_(is_v6), prefixes_(prefixes) {}

private:
    void read_row(std::string_view line) override {
        if (const auto row = parse_row(line, is_v6_, std::exchange(is_first_, false)); row && row->is_route)
            prefixes_.push_back(row->prefix);
        if (prefixes_.size() > net::most_table_routes)
            refuse_too_many_routes();
    }

    bool is_v6_, is_first_ = true;
    std::vector<net::Prefix>& prefixes_;
};

Command ip_route(const KernelTable& table, const net::Prefix& prefix, const Strings& arguments) {
    Strings argv{"ip", prefix.is_v6() ? "-6" : "-4", "route"};
    if (!table.name_space.empty())
        argv.insert(argv.begin(), {"ip", "netns", "exec", table.name_space});
    argv.insert(argv.end(), arguments.begin(), arguments.end());
    return {argv};
}

const KernelEntry& entry_in(const Reply& reply, const net::Prefix& prefix) {
    static const KernelEntry none;
    const auto& listing = reply.digest<KernelListing>([&] { return parse_listing(reply, prefix.is_v6()); });
    const auto found = listing.find(prefix);
    return found == listing.end() ? none : found->second;
}

// Null while the reply is awaited.
const KernelEntry* list(const KernelTable& table, const net::Prefix& prefix, Dialogue& dialogue) {
    const bool dumps = table.search == KernelTable::Search::dump;
    Strings arguments{"show", "table", std::to_string(table.id)};
    if (!dumps)
        arguments.insert(arguments.end(), {"exact", prefix.str()});
    const auto* reply = dialogue.ask(ip_route(table, prefix, arguments),
                                     dumps ? Dialogue::Role::overview : Dialogue::Role::evidence);
    if (!reply)
        return nullptr;
    const auto& entry = entry_in(*reply, prefix);
    if (dumps)
        dialogue.cite(*reply, [&] { return entry.rows; });
    return &entry;
}

} // namespace

Pending<bool> KernelTable::has_route(const net::Prefix& prefix, Dialogue& dialogue) const {
    if (search == Search::lookup && id == main) {
        const auto* reply =
            dialogue.ask(ip_route(*this, prefix, {"get", "fibmatch", prefix.address().str()}));
        if (!reply)
            return std::nullopt;
        // BusyBox cannot do that, and a rule can send the lookup to another table.
        if (reply->status == 0 && !contains(reply->output, " table ") && entry_in(*reply, prefix).is_route)
            return true;
    }
    const auto* entry = list(*this, prefix, dialogue);
    return entry ? Pending<bool>(entry->is_route) : std::nullopt;
}

Pending<bool> KernelTable::is_local(const net::Prefix& prefix, Dialogue& dialogue) const {
    // A VRF device keeps both kinds in its one table.
    const KernelTable own{name_space, id == main ? local : id, search};
    const auto* entry = list(own, prefix, dialogue);
    return entry ? Pending<bool>(entry->is_local) : std::nullopt;
}

Command KernelTable::list_whole(bool is_v6, std::vector<net::Prefix>& prefixes) const {
    return LineListing::command(ip_route(*this, {{.is_v6 = is_v6}, 0}, {"show", "table", std::to_string(id)}),
                                std::make_shared<WholeListing>(is_v6, prefixes));
}

} // namespace netdryrun::platform::linux_host
