#include "netdryrun/net/table.hpp"

#include <utility>

namespace netdryrun::net {

bool Table::operator==(const Table& other) const {
    return std::ranges::equal(entries_, other.entries_, [](const auto& a, const auto& b) {
        return a.first == b.first && *a.second == *b.second;
    });
}

Table::iterator Table::last_up_to(const Prefix& prefix) const {
    const auto later = entries_.upper_bound(prefix);
    return later == entries_.begin() ? end() : iterator(std::prev(later));
}

PrefixState& Table::operator[](const Prefix& prefix) {
    auto& state = entries_[prefix];
    if (state.use_count() != 1)
        state = std::make_shared<PrefixState>(state ? *state : PrefixState());
    return *state;
}

// Null for an empty state.
Table::Shared Table::share(PrefixState state) {
    if (state == PrefixState())
        return nullptr;
    const auto known = shared_.lower_bound(state);
    if (known != shared_.end() && **known == state)
        return *known;
    return *shared_.insert(known, std::make_shared<PrefixState>(std::move(state)));
}

void Table::assign(const Prefix& prefix, PrefixState state) {
    const auto entry = entries_.try_emplace(entries_.end(), prefix); // Routers list prefixes in order.
    const auto former = std::exchange(entry->second, share(std::move(state)));
    if (!entry->second)
        entries_.erase(entry);
    if (former.use_count() == 2) // No other prefix has it.
        shared_.erase(former);
}

void Table::change_all(const std::function<void(PrefixState&)>& change) {
    shared_.clear();
    std::map<Shared, Shared> successors;
    for (auto& [prefix, state] : entries_) {
        const auto [known, is_new] = successors.try_emplace(state);
        if (is_new) {
            auto changed = *state;
            change(changed);
            known->second = share(std::move(changed));
        }
        state = known->second;
        if (known->first.use_count() == 1) // That was its last prefix.
            successors.erase(known);
    }
    std::erase_if(entries_, [](const auto& entry) { return !entry.second; });
}

} // namespace netdryrun::net
