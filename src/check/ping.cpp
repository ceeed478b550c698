#include "netdryrun/check/check.hpp"

namespace netdryrun::check {
namespace {

constexpr std::uint64_t default_packets = 3;
constexpr std::uint64_t most_packets = 10'000;

// An address, or a link-local one with its zone: fe80::2%eth1.
std::string as_target(const std::string& text) {
    const auto percent = text.find('%');
    auto address = input::as_address(text.substr(0, percent));
    if (percent == std::string::npos)
        return address;
    const auto zone = text.substr(percent + 1);
    if (!net::Address::parse(address)->needs_zone())
        throw Error("{} is not link-local, so it takes no '%'", address);
    if (!is_plain_name(zone, "-_."))
        throw Error("'%' must be followed by an interface, as in {}%eth1", address);
    return address + "%" + zone;
}

Expectation read_ping_check(input::Fields& fields, const Subject& subject) {
    const auto &node = subject.node, &vrf = subject.vrf;
    fields.require({"target"});
    const auto zoned_target = fields.text("target", as_target).value_or("");
    const auto parts = split(zoned_target, '%');
    const auto target = net::Address::parse(parts.front()), source = fields.address("source");
    const auto expect = fields.choice("expect", {"success", "failure"}).value_or("success");
    const auto count = fields.number("count", most_packets).value_or(default_packets);
    const auto needed =
        fields.number("min_replies", most_packets).value_or(std::max<std::uint64_t>(count, 2) - 1);
    const auto size = fields.number("size", UINT16_MAX);
    const bool dont_fragment = fields.flag("dont_fragment").value_or(false);
    const bool wants_replies = expect == "success";

    for (const auto& [key, address] : {std::pair{"target", target}, {"source", source}})
        if (address && address->is_unspecified())
            fields.reject(key, "{}: {} is nobody's address", key, address->str());
    if (target && source && target->is_v6 != source->is_v6)
        fields.reject("source", "'source' and 'target' must both be IPv4 or both be IPv6");
    if (wants_replies && (needed == 0 || (needed > count && count > 0)))
        fields.reject("min_replies", "'min_replies' must be from 1 to 'count' ({})", count);

    if (const std::uint64_t headers = target && target->is_v6 ? 48 : 28; size && size < headers)
        fields.reject("size", "'size' is the whole IP packet, whose headers alone take {} bytes", headers);

    if (target && target->is_link_local() && (size || dont_fragment))
        fields.reject("target", "'size' and 'dont_fragment' need a target that is not link-local");

    auto evaluate = [=](const net::LabState& state) -> Finding {
        const auto& result = state.of(node).pings.at(0);
        if (result.is_too_big_to_send)
            return {false, "not sent: the packet does not fit the node's own link"};
        auto seen = result.no_route.empty() ? fmt::format("{}/{} replies", result.replies, result.sent)
                                            : fmt::format("0 replies ({})", result.no_route);
        if (!result.too_big.empty())
            seen += fmt::format(" ({})", result.too_big);
        if (wants_replies ? result.replies >= needed : result.replies == 0)
            return {true, seen};
        return {false, wants_replies ? fmt::format("{}, expected at least {}", seen, needed)
                                     : seen + ", expected none"};
    };
    const net::PingQuery query{vrf,
                               target.value_or(net::Address()),
                               source,
                               count,
                               std::string(parts.size() > 1 ? parts.back() : ""),
                               size,
                               dont_fragment};
    return {.description = fmt::format("ping {}{}{}{}{} expects {}", query.zoned_target(),
                                       source ? " from " + source->str() : "", net::in_vrf(vrf),
                                       size ? fmt::format(" with {} bytes", *size) : "",
                                       dont_fragment ? " unfragmented" : "", expect),
            .goal = PingGoal{query, wants_replies},
            .timing = wants_replies ? Timing::positive : Timing::hold,
            .questions = {{node, size || dont_fragment ? net::Query(net::SizedPingQuery{query}) : query}},
            .evaluate = evaluate};
}

} // namespace

Warning own_address_warning(const net::Address& target) {
    return {"ping_own_address", "",
            fmt::format("{} is the node's own address, so the ping never leaves it", target.str())};
}

const CheckType ping{"ping", "A target answers pings from a node, or does not.", false, read_ping_check};

} // namespace netdryrun::check
