#pragma once

#include "netdryrun/net/route.hpp"

#include <functional>
#include <memory>

namespace netdryrun::net {

/// The most routes in one address family of one VRF that are read whole. The Internet has fewer.
inline constexpr std::uint64_t most_table_routes = 1'200'000;

/// A VRF's prefixes, read like a map from `Prefix` to `PrefixState`. A large table has few different states,
/// so those that are assigned equal ones share them: the same address means the same state.
class Table {
    using Shared = std::shared_ptr<PrefixState>;
    using Entries = std::map<Prefix, Shared>;

public:
    using key_type = Prefix;
    using mapped_type = PrefixState;
    using value_type = std::pair<const Prefix&, const PrefixState&>;

    class iterator { // NOLINT(readability-identifier-naming): as in the standard library.
    public:
        using difference_type = std::ptrdiff_t;
        using value_type = Table::value_type;
        struct Arrow {
            value_type entry;
            const value_type* operator->() const { return &entry; }
        };

        iterator() = default;
        explicit iterator(Entries::const_iterator at) : at_(at) {}

        value_type operator*() const { return {at_->first, *at_->second}; }
        Arrow operator->() const { return {**this}; }
        iterator& operator++() { return *this = iterator(std::next(at_)); }
        iterator operator++(int) { return iterator(at_++); }
        bool operator==(const iterator&) const = default;

    private:
        Entries::const_iterator at_;
    };

    iterator begin() const { return iterator(entries_.begin()); }
    iterator end() const { return iterator(entries_.end()); }
    iterator find(const Prefix& prefix) const { return iterator(entries_.find(prefix)); }
    /// The last entry that does not come after `prefix`, or `end()`.
    iterator last_up_to(const Prefix& prefix) const;
    bool contains(const Prefix& prefix) const { return entries_.contains(prefix); }
    const PrefixState& at(const Prefix& prefix) const { return *entries_.at(prefix); }
    std::size_t size() const { return entries_.size(); }
    bool empty() const { return entries_.empty(); }
    bool operator==(const Table& other) const;

    /// A state of the prefix's own, to change. For many prefixes, use `assign`.
    PrefixState& operator[](const Prefix& prefix);

    /// An empty state takes the prefix out.
    void assign(const Prefix& prefix, PrefixState state);

    /// Changes every state, a shared one once, and takes out the prefixes whose state becomes empty.
    void change_all(const std::function<void(PrefixState&)>& change);

private:
    struct ByValue {
        using is_transparent = void;
        bool operator()(const Shared& a, const Shared& b) const { return *a < *b; }
        bool operator()(const Shared& a, const PrefixState& b) const { return *a < b; }
        bool operator()(const PrefixState& a, const Shared& b) const { return a < *b; }
    };

    Shared share(PrefixState state);

    Entries entries_;
    std::set<Shared, ByValue> shared_;
};

} // namespace netdryrun::net
