#include "netdryrun/base/error.hpp"
#include "netdryrun/net/community.hpp"
#include "netdryrun/platform/frr/phrase.hpp"

namespace netdryrun::platform::frr {
namespace {

using Kind = net::PolicyName::Kind;

struct PolicyPattern {
    std::string_view pattern;
    Kind kind;
};

constexpr PolicyPattern list_entries[]{{"ip prefix-list *", Kind::prefix_list},
                                       {"ipv6 prefix-list *", Kind::ipv6_prefix_list},
                                       {"access-list *", Kind::access_list},
                                       {"ipv6 access-list *", Kind::ipv6_access_list},
                                       {"bgp as-path access-list *", Kind::as_path_list},
                                       {"bgp community-list *", Kind::community_list},
                                       {"bgp large-community-list *", Kind::large_community_list},
                                       {"bgp extcommunity-list *", Kind::extended_community_list}};

constexpr PolicyPattern list_matches[]{{"match ip address prefix-list *", Kind::prefix_list},
                                       {"match ipv6 address prefix-list *", Kind::ipv6_prefix_list},
                                       {"match as-path *", Kind::as_path_list},
                                       {"match community *", Kind::community_list},
                                       {"match large-community *", Kind::large_community_list},
                                       {"match extcommunity *", Kind::extended_community_list},
                                       {"match ip address *", Kind::access_list},
                                       {"match ipv6 address *", Kind::ipv6_access_list}};

constexpr PolicyPattern other_uses[]{{"match ip ? prefix-list *", Kind::prefix_list},
                                     {"match ipv6 ? prefix-list *", Kind::ipv6_prefix_list},
                                     {"set comm-list * delete", Kind::community_list},
                                     {"set large-comm-list * delete", Kind::large_community_list},
                                     {"neighbor ? filter-list *", Kind::as_path_list},
                                     {"call *", Kind::route_map}};

// In a block for IPv6 these name the IPv6 kind of list.
constexpr PolicyPattern uses_by_family[]{{"neighbor ? prefix-list *", Kind::prefix_list},
                                         {"area ? filter-list prefix *", Kind::prefix_list},
                                         {"neighbor ? distribute-list *", Kind::access_list}};

constexpr SettingPattern route_map_actions[]{{"set local-preference *", net::Setting::local_pref},
                                             {"set metric *", net::Setting::med},
                                             {"set weight *", net::Setting::weight},
                                             {"set community ...", net::Setting::communities},
                                             {"set large-community ...", net::Setting::large_communities},
                                             {"set comm-list * delete", net::Setting::deletes_communities},
                                             {"set as-path prepend ...", net::Setting::prepends},
                                             {"set ip next-hop *", net::Setting::next_hop},
                                             {"set ipv6 next-hop global *", net::Setting::next_hop}};

std::optional<net::PolicyName> policy_named(const Phrase& phrase, std::span<const PolicyPattern> patterns) {
    for (const auto& [pattern, kind] : patterns)
        if (const auto line = phrase.match(pattern); line && line->value != "prefix-len")
            return net::PolicyName{kind, line->value};
    return std::nullopt;
}

std::optional<net::PrefixRange> range_in(const std::string& text, Kind kind) {
    const bool is_v6 = kind == Kind::ipv6_prefix_list || kind == Kind::ipv6_access_list;
    const int longest = is_v6 ? 128 : 32;
    if (text == "any")
        return net::PrefixRange{net::Prefix({.is_v6 = is_v6}, 0), 0, longest};
    try {
        auto range = net::PrefixRange::parse(replace_all(text, " exact-match", ""));
        if ((kind == Kind::access_list || kind == Kind::ipv6_access_list) && !text.ends_with("exact-match"))
            range.longest = longest;
        return range;
    } catch (const Error&) {
        return std::nullopt;
    }
}

Strings communities_in(const std::string& text) {
    Strings communities;
    for (const auto word : words(text)) {
        const auto community = net::normalize_community(word);
        if (!community || word == "internet") // Which older releases take for any.
            return {};
        communities.push_back(*community);
    }
    return communities;
}

} // namespace

bool read_list_entry(const Phrase& phrase, net::Policies& policies) {
    auto name = policy_named(phrase, list_entries);
    if (!name)
        return false;
    const bool is_typed = phrase.word(0) == "bgp" && is_one_of(name->name, {"standard", "expanded"});
    const bool is_pattern = name->kind == Kind::as_path_list || name->name == "expanded" ||
                            (name->is_about_communities() && to_number<int>(name->name) >= 100);
    if (is_typed)
        name->name = phrase.word(3);
    const auto action = std::ranges::find_first_of(phrase.words, std::array{"permit", "deny"});
    if (action == phrase.words.end() || is_in("description", phrase.words) || is_in("remark", phrase.words) ||
        phrase.line.is_negated)
        return true;

    const auto value = join(Strings(action + 1, phrase.words.end()), " ");
    net::ListEntry entry{.line = phrase.with_value(value), .permits = *action == "permit"};
    if (is_pattern)
        entry.pattern = value;
    else if (name->is_about_communities())
        entry.communities = communities_in(value);
    else
        entry.range = range_in(value, name->kind);
    policies.lists[*name].push_back(std::move(entry));
    return true;
}

void read_route_map_line(const Phrase& phrase, net::RouteMapEntry& entry) {
    if (phrase.line.is_negated || read_setting(phrase, route_map_actions, entry.actions))
        return;
    if (phrase.match("match")) {
        const bool is_plain = !is_one_of(phrase.words.back(), {"exact-match", "any"});
        entry.matches.push_back({phrase.line, is_plain ? policy_named(phrase, list_matches) : std::nullopt});
    } else if (phrase.match("call")) {
        entry.calls = phrase.word(1);
    } else if (phrase.match("on-match") || phrase.match("continue")) {
        entry.continues_at = to_number<std::uint64_t>(phrase.words.back()).value_or(0);
    }
}

void read_policy_uses(const Phrase& phrase, bool is_in_ipv6_block, net::Policies& policies) {
    if (phrase.line.is_negated || phrase.match("route-map") || is_in("description", phrase.words))
        return;
    auto name = policy_named(phrase, uses_by_family);
    if (name && is_in_ipv6_block)
        name->kind = name->kind == Kind::prefix_list ? Kind::ipv6_prefix_list : Kind::ipv6_access_list;
    for (const auto patterns :
         {std::span<const PolicyPattern>(other_uses), std::span<const PolicyPattern>(list_matches)})
        name = name ? name : policy_named(phrase, patterns);
    if (name)
        policies.uses.push_back({*name, phrase.line});
    for (const auto* keyword : {"route-map", "table-map", "unsuppress-map", "suppress-map", "advertise-map",
                                "exist-map", "non-exist-map"})
        if (const auto map = phrase.word_after(keyword); !map.empty())
            policies.uses.push_back(
                {{Kind::route_map, map == "vpn" ? std::string(phrase.words.back()) : map}, phrase.line});
}

} // namespace netdryrun::platform::frr
