#include "netdryrun/net/prefix_range.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/base/text.hpp"

namespace netdryrun::net {

PrefixRange PrefixRange::parse(std::string_view text) {
    const auto parts = words(text);
    const auto network = parts.size() % 2 == 1 ? Prefix::parse(parts[0]) : std::nullopt;
    if (!network)
        throw Error("'{}' is not a prefix, or a range such as '10.0.0.0/8 ge 16 le 24'", text);
    if (network->address().is_unspecified() && !contains(parts[0], "/"))
        throw Error("'{0}' needs a length; the default route is {0}/0", parts[0]);

    const int bits = network->address().bits();
    std::optional<int> ge, le;
    for (std::size_t i = 1; i < parts.size(); i += 2) {
        auto& bound = parts[i] == "ge" ? ge : le;
        if (bound || !is_one_of(parts[i], {"ge", "le"}))
            throw Error("in '{}', only one 'ge' and one 'le' may follow the prefix", text);
        bound = to_number<int>(parts[i + 1]);
        if (!bound || *bound < network->length() || *bound > bits)
            throw Error("in '{}', '{}' needs a length from {} to {}", text, parts[i], network->length(),
                        bits);
    }
    const PrefixRange range{*network, ge.value_or(network->length()),
                            le.value_or(ge ? bits : network->length())};
    if (range.shortest > range.longest)
        throw Error("'{}' matches nothing, as 'ge' is above 'le'", text);
    return range;
}

bool PrefixRange::matches(const Prefix& prefix) const {
    return prefix.length() >= shortest && prefix.length() <= longest && network.contains(prefix.address());
}

bool PrefixRange::matches_any(const std::set<Prefix>& prefixes) const {
    for (auto each = prefixes.lower_bound(network);
         each != prefixes.end() && network.contains(each->address()); ++each)
        if (matches(*each))
            return true;
    return false;
}

std::string PrefixRange::str() const {
    const bool has_ge = shortest > network.length();
    const bool has_le = longest != (has_ge ? network.address().bits() : network.length());
    return network.str() + (has_ge ? fmt::format(" ge {}", shortest) : "") +
           (has_le ? fmt::format(" le {}", longest) : "");
}

PrefixList::PrefixList(const std::vector<PrefixRange>& entries) {
    for (const auto& entry : entries) {
        if (entry.longest == entry.network.length())
            singles_.insert(entry.network);
        else
            ranges_.push_back(entry);
    }
}

bool PrefixList::matches(const Prefix& prefix) const {
    return singles_.contains(prefix) ||
           std::ranges::any_of(ranges_, [&](const PrefixRange& range) { return range.matches(prefix); });
}

} // namespace netdryrun::net
