#pragma once

#include "netdryrun/net/route.hpp"
#include "netdryrun/platform/command.hpp"

#include <functional>

namespace netdryrun::platform::bird {

/// A route as `show route` lists it.
struct ListedRoute {
    std::string table;
    net::Prefix prefix;
    std::string source;   ///< The name of the protocol instance that it comes from.
    std::string protocol; ///< Such as "bgp". Only `all` lists this, and the attributes.
    bool is_selected = false;
    std::vector<net::NextHop> next_hops;
    net::Path path;
    std::string text; ///< As printed, without the prefix.
};
using ListedRoutes = std::vector<ListedRoute>;

/// Reads the answer to `show route`, after the greeting, line by line. It throws Unready.
class RouteListing {
public:
    struct Form {
        bool has_attributes = false; ///< By `all`.
        bool has_totals = false;     ///< By `stats`. They prove that no route is missing.
    };

    RouteListing(Form form, std::function<void(ListedRoute)> on_route)
        : form_(form), on_route_(std::move(on_route)) {}

    void read(std::string_view line);
    void finish();

private:
    void open_route(std::string_view line);
    void read_detail(std::string_view line);
    void read_attribute(std::string_view value);
    void close_route();

    Form form_;
    std::function<void(ListedRoute)> on_route_;
    std::string table_, attribute_;
    std::optional<net::Prefix> prefix_;
    std::optional<ListedRoute> route_;
    std::uint64_t uncounted_ = 0;
    bool has_as_path_ = false, is_counted_ = false;
};

/// The routes in a whole answer. Throws Unready.
ListedRoutes parse_routes(const Outcome& answer, RouteListing::Form form);

} // namespace netdryrun::platform::bird
