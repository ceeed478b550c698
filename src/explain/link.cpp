#include "netdryrun/explain/link.hpp"

namespace netdryrun::explain {
namespace {

using Assignment = net::Interface::Assignment;

const Assignment* address_of_family(const Survey& survey, const Place& place, bool is_v6) {
    for (const auto& assignment : survey.addresses(place))
        if (assignment.address.is_v6 == is_v6)
            return &assignment;
    return nullptr;
}

// The ends of links between two routers, or else of links to a host, but for `a` and `b`.
std::vector<Place> other_link_ends(const Survey& survey, const Place& a, const Place& b) {
    const bool is_between_routers = survey.is_router(a.first) && survey.is_router(b.first);
    std::vector<Place> places;
    for (const auto& link : survey.topology().links)
        for (const auto& end : link.ends)
            if (const Place place{end.node, end.interface};
                place != a && place != b &&
                is_between_routers ==
                    std::ranges::all_of(link.ends, [&](auto& each) { return survey.is_router(each.node); }))
                places.push_back(place);
    return places;
}

// Whether a line, other than one that assigns an address, or a check counts on the subnet.
bool is_relied_on(const Inquiry& inquiry, const Assignment& assignment) {
    const auto names_it = [&](const std::string& line) {
        return !contains(line, assignment.address.str() + '/') &&
               std::ranges::any_of(words(line), [&](std::string_view word) {
                   const auto address = net::Address::parse(word);
                   return address ? assignment.network.contains(*address)
                                  : net::Prefix::parse(word) == assignment.network;
               });
    };
    return !inquiry.survey.nodes_that_write(names_it).empty() ||
           inquiry.is_mentioned_by_a_check(assignment.network.str());
}

// How many leading bits the subnet shares with the nearest of the other links'.
int kinship(const Survey& survey, const net::Prefix& network, const std::vector<Place>& others) {
    int longest = 0;
    for (const auto& place : others)
        for (const auto& other : survey.addresses(place))
            while (longest < network.length() &&
                   net::Prefix(network.address(), longest + 1).contains(other.address))
                ++longest;
    return longest;
}

bool may_drop(const net::DropRule& rule, const Traffic& traffic) {
    const auto covers = [](const std::optional<net::Prefix>& range,
                           const std::optional<net::Address>& address) {
        return !range || !address || range->contains(*address);
    };
    return (rule.protocol.empty() || rule.protocol == traffic.protocol) &&
           (!rule.port || rule.port == traffic.port) && covers(rule.source, traffic.source) &&
           covers(rule.destination, traffic.destination);
}

} // namespace

std::optional<Cause> link_fault(Inquiry& inquiry, const Place& place) {
    const auto& survey = inquiry.survey;
    std::vector<Place> ends{place};
    if (const auto* far = survey.topology().far_end(place.first, place.second))
        ends.emplace_back(far->node, far->interface);
    if (survey.is_cut(place)) {
        auto cut = unattributed("the scenario has cut the link at {}", name_of(std::ranges::min(ends)));
        cut.is_intended = true;
        return cut;
    }
    for (const auto& end : ends) {
        const auto& [node, interface] = end;
        if (!survey.of(node).kernel.devices.contains(interface) || survey.device(end).is_enabled)
            continue;
        inquiry.cite_kernel(node);
        const auto* line =
            or_empty(survey.config(node).interfaces, interface).settings.find(net::Setting::shutdown);
        return blame(node, line ? line : survey.command_with(node, {interface, "down"}), "{} is shut down",
                     name_of(end));
    }
    return std::nullopt;
}

std::optional<Cause> subnet_fault(Inquiry& inquiry, const Place& a, const Place& b, bool is_v6,
                                  bool exactly) {
    const auto& survey = inquiry.survey;
    for (const auto& own : survey.addresses(a))
        for (const auto& other : survey.addresses(b))
            if (own.address.is_v6 == is_v6 && own.address != other.address &&
                (exactly ? own.network == other.network
                         : own.network.contains(other.address) && other.network.contains(own.address)))
                return std::nullopt;
    const auto& [first, second] = std::minmax(a, b);
    const auto *one = address_of_family(survey, first, is_v6),
               *two = address_of_family(survey, second, is_v6);
    if (!one && !two)
        return std::nullopt;
    if (!one || !two)
        return blame((one ? second : first).first, nullptr, "{} has no IPv{} address",
                     name_of(one ? second : first), is_v6 ? 6 : 4);

    const auto choice = [&](const Place& place, const Assignment& own) {
        return Choice{place.first, fmt::format("/{}", own.network.length()),
                      survey.address_line(place, own.address)};
    };
    const std::array ends{choice(first, *one), choice(second, *two)};
    const auto others = other_link_ends(survey, a, b);
    const auto text =
        fmt::format("{} has {}{} and {} has {}{}, which do not fit together", name_of(first),
                    one->address.str(), ends[0].value, name_of(second), two->address.str(), ends[1].value);
    const Choice* odd = nullptr;
    if (ends[0].value != ends[1].value) {
        std::vector<Choice> lengths;
        for (const auto& place : others)
            if (const auto* own = address_of_family(survey, place, is_v6))
                lengths.push_back(choice(place, *own));
        odd = odd_one_out(ends[0], ends[1], lengths);
    }
    constexpr int clear_margin = 4;
    const int margin = kinship(survey, one->network, others) - kinship(survey, two->network, others);
    if (const bool relied = is_relied_on(inquiry, *one); !odd && relied != is_relied_on(inquiry, *two))
        odd = &ends.at(relied ? 1 : 0);
    if (!odd && std::abs(margin) >= clear_margin)
        odd = &ends.at(margin > 0 ? 1 : 0);
    return odd ? blame(odd->node, odd->line, "{}; the rest of the lab agrees with the other end, not with {}",
                       text, odd->node)
               : unattributed("{}", text);
}

std::optional<Cause> mtu_fault(Inquiry& inquiry, const Place& a, const Place& b) {
    const auto& survey = inquiry.survey;
    if (survey.device(a).mtu == survey.device(b).mtu || survey.device(a).mtu * survey.device(b).mtu == 0)
        return std::nullopt;
    inquiry.ask_together(Strings{a.first, b.first},
                         [&](const std::string& node) { inquiry.cite_kernel(node); });
    const auto choice = [&](const Place& place) {
        const auto mtu = std::to_string(survey.device(place).mtu);
        return Choice{place.first, mtu, survey.command_with(place.first, {place.second, mtu})};
    };
    std::vector<Choice> rest;
    std::ranges::transform(other_link_ends(survey, a, b), std::back_inserter(rest), choice);
    if (const auto* link = survey.topology().link_at(a.first, a.second); link && rest.empty())
        rest.push_back({"", std::to_string(link->mtu)});
    return disagreement(fmt::format("the MTU of the link at {}", name_of(std::min(a, b))), choice(a),
                        choice(b), rest);
}

std::optional<Cause> filter_fault(Inquiry& inquiry, const Strings& nodes, const Traffic& traffic) {
    std::vector<Cause> causes;
    for (const auto& node : nodes) {
        for (const auto& rule : inquiry.survey.of(node).kernel.drop_rules) {
            if (!may_drop(rule, traffic))
                continue;
            inquiry.cite_kernel(node);
            Strings telling;
            for (const auto word : words(rule.text))
                if (is_one_of(lower(word), {"drop", "reject", "prohibit"}) || word == rule.protocol ||
                    net::Address::parse(word) || to_number<std::uint64_t>(word) == rule.port.value_or(0))
                    telling.emplace_back(word);
            causes.push_back(blame(node, inquiry.survey.command_with(node, telling),
                                   "{} has the packet filter '{}'", node, rule.text));
        }
    }
    return causes.empty() ? std::nullopt : std::optional(agreed(causes));
}

Cause shared_router_id(const Survey& survey, const Choice& a, const Choice& b) {
    const auto id = net::Address::parse(a.value).value_or(net::Address());
    const auto& [owner, other] = survey.owns(a.node, id) ? std::tie(a, b) : std::tie(b, a);
    if (survey.owns(owner.node, id) && !survey.owns(other.node, id))
        return blame(other.node, other.line, "{} has taken {}'s router ID {}", other.node, owner.node,
                     a.value);
    return unattributed("{} and {} both identify themselves as {}", std::min(a.node, b.node),
                        std::max(a.node, b.node), a.value);
}

std::string router_with_id(const Survey& survey, const net::Address& address) {
    const auto has_it = [&](const auto& entry) {
        return entry.second.settings.value(net::Setting::router_id) == address.str();
    };
    for (const auto& node : survey.routers())
        if (std::ranges::any_of(survey.config(node).bgp, has_it) ||
            std::ranges::any_of(survey.config(node).igps, has_it))
            return node;
    return "";
}

} // namespace netdryrun::explain
