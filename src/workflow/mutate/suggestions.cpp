#include "netdryrun/workflow/mutate/suggestions.hpp"

namespace netdryrun::workflow {
namespace {

// From what says most about the network, and depends least on how a tie was broken, to what says least.
enum class Merit { neighbor, reach, preference, exchange, next_hops, as_path, own_table };

const net::Route* active_route(const net::PrefixState& state) {
    const auto route = std::ranges::find_if(state.routes, &net::Route::active);
    return route == state.routes.end() ? nullptr : &*route;
}

Strings only_in(const std::set<std::string>& one, const std::set<std::string>& other) {
    Strings rest;
    std::ranges::set_difference(one, other, std::back_inserter(rest));
    return rest;
}

std::set<std::string> senders_of(const net::Paths& paths) {
    std::set<std::string> senders;
    for (const auto& path : paths)
        if (!path.from.empty())
            senders.insert(path.from);
    return senders;
}

// A link-local address may be another at the next boot.
std::string lasting_name(const net::NextHop& hop) {
    if (hop.action != net::NextHop::Action::forward)
        return hop.str();
    return hop.address && !hop.address->is_link_local() ? hop.address->str() : hop.interface;
}

class Suggester {
public:
    Suggester(const diff::Snapshot& before, const diff::Snapshot& after) : before_(before), after_(after) {}

    void consider(const diff::Difference& difference) {
        change_ = difference.change.get();
        prefix_ = difference.prefix;
        switch (change_->aspect) {
        case diff::Aspect::session:
            return add_neighbor("bgp_session", {{"neighbor", change_->names.at(0)}});
        case diff::Aspect::adjacency:
            return add_neighbor("adjacency",
                                {{"protocol", change_->names.at(0)}, {"interface", change_->names.at(1)}});
        case diff::Aspect::bfd:
            return add_neighbor("adjacency",
                                {{"protocol", std::string("bfd")}, {"neighbor", change_->names.at(0)}});
        case diff::Aspect::vni:
        case diff::Aspect::evpn_route:
            return consider_evpn(before_.node(change_->node), after_.node(change_->node));
        default:
            if (difference.has_prefix() && change_->table.empty())
                consider_prefix();
        }
    }

    std::vector<Suggestion> best() const {
        constexpr std::size_t most_of_a_kind = 2;
        std::vector<Suggestion> chosen;
        for (const auto& [merit, alike] : found_)
            std::copy_n(alike.begin(), std::min(alike.size(), most_of_a_kind), std::back_inserter(chosen));
        return chosen;
    }

private:
    void consider_prefix() {
        const auto &was = or_empty(before_.routers, change_->node).about(change_->vrf, prefix_),
                   &is = or_empty(after_.routers, change_->node).about(change_->vrf, prefix_);
        consider_routes(was, is);
        consider_senders(senders_of(was.paths), senders_of(is.paths));
        consider_best_path(diff::best_path(before_.routers, change_->node, change_->vrf, prefix_),
                           diff::best_path(after_.routers, change_->node, change_->vrf, prefix_));
    }

    void add_neighbor(const std::string& type, Suggestion keys) {
        if (change_->attribute == "up")
            keys.emplace_back("state", std::string("down"));
        add(Merit::neighbor, type, keys);
    }

    void consider_evpn(const net::NodeState& was, const net::NodeState& is) {
        for (const auto& [id, vni] : was.vnis) {
            Strings vteps;
            std::ranges::transform(vni.remote_vteps, std::back_inserter(vteps), &net::Address::str);
            if (!is.vnis.contains(id) || is.vnis.at(id).remote_vteps != vni.remote_vteps)
                add(Merit::reach, "evpn", {{"vni", id}, {"remote_vteps", vteps}});
        }
    }

    void consider_routes(const net::PrefixState& was, const net::PrefixState& is) {
        const auto *old_route = active_route(was), *new_route = active_route(is);
        if (was == net::PrefixState() && is != was) {
            add_for_prefix(Merit::reach, "route", {{"present", false}});
        } else if (old_route && (!new_route || new_route->protocol != old_route->protocol)) {
            add_for_prefix(Merit::reach, "route", {{"protocol", old_route->protocol}});
        } else if (old_route && new_route->next_hops != old_route->next_hops) {
            Strings hops;
            std::ranges::transform(old_route->next_hops, std::back_inserter(hops), lasting_name);
            if (new_route->next_hops.size() < hops.size())
                add_for_prefix(Merit::preference, "route", {{"min_next_hops", std::uint64_t{hops.size()}}});
            add_for_prefix(Merit::next_hops, "route", {{"next_hops", hops}});
        }
        for (const auto& route : is.routes)
            if (!was.routes.empty() &&
                std::ranges::find(was.routes, route.protocol, &net::Route::protocol) == was.routes.end())
                add_for_prefix(Merit::exchange, "route", {{"protocol", route.protocol}, {"present", false}});
    }

    void consider_senders(const std::set<std::string>& was, const std::set<std::string>& is) {
        const Strings prefix{prefix_.str()};
        for (const auto& neighbor : only_in(was, is))
            add(Merit::exchange, "bgp_prefixes", {{"neighbor", neighbor}, {"includes", prefix}});
        for (const auto& neighbor : only_in(is, was))
            add(Merit::exchange, "bgp_prefixes", {{"neighbor", neighbor}, {"never", prefix}});
    }

    void consider_best_path(const net::Path* was, const net::Path* is) {
        if (!was || !is) {
            if (was != is)
                add_for_prefix(Merit::own_table, "bgp_route", {{"present", was != nullptr}});
            return;
        }
        constexpr std::uint64_t usual_local_pref = 100;
        if (was->local_pref != is->local_pref)
            add_for_prefix(Merit::preference, "bgp_route",
                           {{"local_pref", was->local_pref.value_or(usual_local_pref)}});
        if (was->med && was->med != is->med)
            add_for_prefix(Merit::preference, "bgp_route", {{"med", *was->med}});
        if (const auto lost = only_in(was->communities, is->communities); !lost.empty())
            add_for_prefix(Merit::preference, "bgp_route", {{"communities", lost}});
        if (const auto gained = only_in(is->communities, was->communities); !gained.empty())
            add_for_prefix(Merit::preference, "bgp_route", {{"without_communities", gained}});
        if (was->as_path != is->as_path)
            add_for_prefix(was->from == is->from ? Merit::preference : Merit::as_path, "bgp_route",
                           {{"as_path", was->as_path}});
        if (was->next_hops != is->next_hops && !was->next_hops.empty() &&
            !was->next_hops.front().is_link_local())
            add_for_prefix(Merit::next_hops, "bgp_route", {{"next_hop", was->next_hops.front().str()}});
    }

    void add_for_prefix(Merit merit, const std::string& type, Suggestion keys) {
        keys.emplace(keys.begin(), "prefix", prefix_.str());
        add(merit, type, keys);
    }

    void add(Merit merit, const std::string& type, const Suggestion& keys) {
        Suggestion check{{"type", type}, {"node", change_->node}};
        if (!change_->vrf.empty() && change_->vrf != net::default_vrf)
            check.emplace_back("vrf", change_->vrf);
        check.insert(check.end(), keys.begin(), keys.end());
        if (auto& alike = found_[merit]; !is_in(check, alike))
            alike.push_back(std::move(check));
    }

    const diff::Snapshot &before_, &after_;
    const diff::Change* change_ = nullptr;
    net::Prefix prefix_;
    std::map<Merit, std::vector<Suggestion>> found_;
};

} // namespace

std::vector<Suggestion> suggest_checks(const diff::Snapshot& before, const diff::Snapshot& after,
                                       const std::vector<diff::Headline>& differences) {
    Suggester suggester(before, after);
    for (const auto& headline : differences)
        for (const auto& difference : headline.first.members)
            suggester.consider(difference);
    return suggester.best();
}

} // namespace netdryrun::workflow
