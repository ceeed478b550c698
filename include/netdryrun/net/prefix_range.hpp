#pragma once

#include "netdryrun/net/address.hpp"

#include <set>
#include <vector>

namespace netdryrun::net {

/// An entry of a prefix list: the prefixes inside `network` whose length is from `shortest` to `longest`.
struct PrefixRange {
    Prefix network;
    int shortest = 0, longest = 0;

    /// Reads `10.0.0.0/8`, which is that prefix alone, with `ge N`, `le N` or both. Throws Error.
    static PrefixRange parse(std::string_view text);

    bool matches(const Prefix& prefix) const;
    bool matches_any(const std::set<Prefix>& prefixes) const;
    std::string str() const;
};

/// Ranges, of which very many may be single prefixes.
class PrefixList {
public:
    explicit PrefixList(const std::vector<PrefixRange>& entries);

    bool matches(const Prefix& prefix) const;

private:
    std::set<Prefix> singles_;
    std::vector<PrefixRange> ranges_;
};

} // namespace netdryrun::net
