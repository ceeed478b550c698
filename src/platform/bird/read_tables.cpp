#include "netdryrun/platform/bird/reader.hpp"
#include "netdryrun/platform/linux/line_listing.hpp"
#include "netdryrun/platform/whole_tables.hpp"

namespace netdryrun::platform::bird {
namespace {

/// Tables while they are read. Nobody sees them until all are whole.
struct DraftTables {
    net::KernelRouting kernel;
    net::Table table;
};

/// Adds BIRD's tables to the draft as they arrive, one prefix at a time.
class TableIntake final : public linux_host::LineListing {
public:
    TableIntake(const Overview& router, DraftTables& draft)
        : router_(router), draft_(draft),
          listing_({.has_attributes = true, .has_totals = true}, [this](ListedRoute route) {
              if (!routes_.empty() && routes_.front().prefix != route.prefix)
                  close_prefix();
              routes_.push_back(std::move(route));
          }) {}

private:
    void read_row(std::string_view line) override {
        if (std::exchange(is_greeted_, true))
            listing_.read(line);
        else if (!is_greeting(line))
            throw Unready("{}", one_line(line));
    }

    void read_end() override {
        listing_.finish();
        if (!routes_.empty())
            close_prefix();
    }

    // The main table is read first. Another adds only the prefixes that it lacks.
    void close_prefix() {
        const auto prefix = routes_.front().prefix;
        const auto& in_kernel = or_empty(draft_.kernel.tables[net::KernelRouting::main], prefix).routes;
        if (!draft_.table.contains(prefix))
            draft_.table.assign(prefix, router_.state_of(prefix, routes_, in_kernel));
        routes_.clear();
    }

    const Overview& router_;
    DraftTables& draft_;
    RouteListing listing_;
    ListedRoutes routes_;
    bool is_greeted_ = false;
};

std::string excess_of(const Overview& router) {
    for (const auto& protocol : router.protocols())
        for (const auto& channel : protocol.channels)
            if (protocol.type != "Pipe" && channel.imported > net::most_table_routes)
                return fmt::format("it has {} routes from {}, and the limit is {}", channel.imported,
                                   protocol.name, net::most_table_routes);
    return "";
}

std::set<std::string> unread_tables_of(const Overview& router) {
    auto unread = other_families(router.sessions());
    for (const auto& protocol : router.protocols())
        if (protocol.vrf() != net::default_vrf)
            unread.insert("vrf-" + protocol.vrf());
    return unread;
}

} // namespace

bool Reader::operator()(const net::TablesQuery& /*query*/) {
    const auto* router = overview();
    if (!router)
        return false;
    if (state_.too_large = excess_of(*router); !state_.too_large.empty())
        return true;
    auto& draft = dialogue_.notes<DraftTables>();
    for (const bool is_v6 : {false, true})
        dialogue_.ask(linux_host::list_main_table(is_v6, draft.kernel));
    if (!dialogue_.wanted().empty())
        return false;

    const auto list = [&](const std::string& table) {
        return dialogue_.ask(linux_host::LineListing::command(
            birdc(fmt::format("show route table {} all stats", symbol(table))),
            std::make_shared<TableIntake>(*router, draft)));
    };
    for (const bool is_v6 : {false, true})
        if (const auto& roles = router->tables(is_v6); !roles.main().empty() && list(roles.main()))
            std::ranges::for_each(roles.shared(), list);
    if (!dialogue_.wanted().empty())
        return false;

    for (const auto& [prefix, state] : draft.kernel.tables[net::KernelRouting::main])
        if (!draft.table.contains(prefix))
            draft.table.assign(prefix, router->state_of(prefix, {}, state.routes));
    state_.vrfs[std::string(net::default_vrf)] = std::move(draft.table);
    state_.unread_tables = unread_tables_of(*router);
    return true;
}

} // namespace netdryrun::platform::bird
