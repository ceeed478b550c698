#include "netdryrun/platform/bird/route_listing.hpp"

#include "netdryrun/net/as_path.hpp"
#include "netdryrun/net/community.hpp"
#include "netdryrun/platform/bird/birdc.hpp"
#include "netdryrun/platform/dialogue.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::bird {
namespace {

template <class Value>
Value understood(const std::optional<Value>& value, std::string_view text) {
    if (!value)
        not_understood(text);
    return *value;
}

std::string protocol_of_type(std::string_view type, bool is_v6) {
    if (type.starts_with("OSPF"))
        return is_v6 ? "ospf6" : "ospf";
    if (type == "RIP")
        return is_v6 ? "ripng" : "rip";
    if (type == "device")
        return "connected";
    if (is_one_of(type, {"inherit", "redirect"}))
        return "kernel";
    return type == "static-device" ? "static" : lower(type);
}

// "(65000,1) (65000,2)", or "(65000, 1, 2)" if they are large.
void add_communities(std::string_view text, std::set<std::string>& communities) {
    const auto packed = replace_all(replace_all(text, ", ", ":"), ",", ":");
    for (const auto word : words(packed)) {
        if (word.size() < 2 || !word.starts_with('(') || !word.ends_with(')'))
            not_understood(text);
        communities.insert(understood(net::normalize_community(word.substr(1, word.size() - 2)), text));
    }
}

// BIRD cuts a very long one short, and puts spaces where others have the commas of a set.
std::string as_path_in(std::string_view text) {
    if (text.find_first_not_of("0123456789 (){}") != std::string_view::npos)
        not_understood(fmt::format("the AS path {}", text));
    auto path = net::normalize_as_path(text);
    bool is_in_set = false;
    for (auto& c : path) {
        is_in_set = c == '{' || (is_in_set && c != '}');
        c = is_in_set && c == ' ' ? ',' : c;
    }
    return path;
}

} // namespace

void RouteListing::read(std::string_view line) {
    if (line.starts_with('\t'))
        return read_detail(line);
    close_route();
    const auto parts = words(line);
    if (parts.empty() || (is_counted_ && parts[0] == "Total:"))
        return;
    is_counted_ = parts.size() > 3 && parts[1] == "of" && parts[3] == "routes";
    if (is_counted_) {
        if (to_number<std::uint64_t>(parts[0]) != std::exchange(uncounted_, 0))
            not_understood(line);
    } else if (parts.size() == 2 && parts[0] == "Table" && parts[1].ends_with(':')) {
        table_ = parts[1].substr(0, parts[1].size() - 1);
        prefix_.reset();
    } else {
        open_route(line);
    }
}

void RouteListing::finish() {
    close_route();
    if (form_.has_totals && !is_counted_)
        not_understood("the routes are cut short");
}

// "10.0.0.0/24   unicast [member1 12:00:00.000 from 10.0.0.2] * (100) [AS65001i]". Further routes to the
// prefix leave it out.
void RouteListing::open_route(std::string_view line) {
    const auto open = line.find(" ["), close = line.find(']');
    if (close == std::string_view::npos || open > close || table_.empty())
        throw Unready("{}", one_line(line));
    const auto head = words(line.substr(0, open)), origin = words(line.substr(open + 2, close - open - 2)),
               tail = words(line.substr(close + 1));
    if (head.size() != (line.starts_with(' ') ? 1U : 2U) || origin.empty() || tail.empty())
        not_understood(line);
    if (head.size() == 2)
        prefix_ = net::Prefix::parse(head[0]);
    auto& route = route_.emplace(ListedRoute{.table = table_,
                                             .prefix = understood(prefix_, line),
                                             .source = std::string(origin[0]),
                                             .is_selected = is_one_of(tail[0], {"*", "!"})});
    route.text = fmt::format("{}{}\n", head.back(), line.substr(open));
    const auto preference = tail.at(route.is_selected && tail.size() > 1 ? 1 : 0);
    route.path.stale = contains(preference, "s");

    using enum net::NextHop::Action;
    if (is_one_of(head.back(), {"blackhole", "unreachable", "prohibited"}))
        route.next_hops.push_back({.action = head.back() == "blackhole" ? blackhole : reject});
    else if (head.back() != "unicast")
        not_understood(line);
    // BIRD selects even a BGP route whose next hop it cannot resolve.
    route.path.usable = head.back() != "unreachable";
    has_as_path_ = false;
    attribute_.clear();
}

void RouteListing::read_detail(std::string_view line) {
    const auto parts = words(line);
    const auto colon = line.find(':');
    if (!route_ || parts.empty())
        not_understood(line);
    route_->text.append(line).push_back('\n');
    if (line.starts_with("\t\t")) {
        read_attribute(trim(line));
    } else if (parts[0] == "via" && parts.size() > 3 && parts[2] == "on") {
        route_->next_hops.push_back({understood(net::Address::parse(parts[1]), line), std::string(parts[3])});
    } else if (parts[0] == "dev" && parts.size() > 1) {
        route_->next_hops.push_back({.interface = std::string(parts[1])});
    } else if (parts[0] == "Type:" && parts.size() > 1) {
        route_->protocol = protocol_of_type(parts[1], route_->prefix.is_v6());
    } else if (colon != std::string_view::npos) {
        attribute_ = trim(line.substr(0, colon));
        read_attribute(trim(line.substr(colon + 1)));
    } else {
        not_understood(line);
    }
}

void RouteListing::read_attribute(std::string_view value) {
    auto& path = route_->path;
    if (!attribute_.starts_with("BGP.") || value == "undefined")
        return;
    const auto name = attribute_.substr(std::string_view("BGP.").size());
    if (name == "as_path") {
        path.as_path = as_path_in(value);
        has_as_path_ = true;
    } else if (name == "community" || name == "large_community") {
        add_communities(value, path.communities);
    } else if (name == "local_pref" || name == "med") {
        (name == "med" ? path.med : path.local_pref) = understood(to_number<std::uint64_t>(value), value);
    } else if (name == "next_hop") {
        for (const auto word : words(value))
            if (const auto hop = understood(net::Address::parse(word), value); !hop.is_unspecified())
                path.next_hops.push_back(hop);
    } else if (!is_one_of(name, {"originator_id", "cluster_list"})) {
        auto& known = path.other_attributes[name];
        known += fmt::format("{}{}", known.empty() ? "" : " ", value);
    }
}

void RouteListing::close_route() {
    auto route = std::exchange(route_, std::nullopt);
    if (!route)
        return;
    const bool lacks_attributes = route->protocol.empty() || (route->protocol == "bgp" && !has_as_path_);
    if (route->next_hops.empty() || (form_.has_attributes && lacks_attributes))
        not_understood(fmt::format("the route to {} is not listed whole", route->prefix.str()));
    std::ranges::sort(route->next_hops);
    ++uncounted_;
    on_route_(std::move(*route));
}

ListedRoutes parse_routes(const Outcome& answer, RouteListing::Form form) {
    ListedRoutes routes;
    auto rows = answer_in(answer);
    const bool is_absent = !form.has_totals && !rows.empty() && rows.back() == "Network not found";
    if (is_absent)
        rows.pop_back();
    RouteListing listing(form, [&](ListedRoute route) { routes.push_back(std::move(route)); });
    for (const auto row : rows)
        listing.read(row);
    listing.finish();
    // Only a filter can leave nothing to list of a prefix that BIRD has.
    if (is_absent ? !routes.empty()
                  : answer.status != 0 || (routes.empty() && form.has_attributes && !form.has_totals))
        throw Unready("{}", answer.complaint());
    return routes;
}

} // namespace netdryrun::platform::bird
