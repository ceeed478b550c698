#include "netdryrun/workflow/record/baseline.hpp"

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/input/yaml_writer.hpp"
#include "netdryrun/workflow/record/route_selection.hpp"

#include <cmath>

namespace netdryrun::workflow {
namespace {

using input::YamlValue;
using Keys = std::vector<std::pair<std::string, YamlValue>>;

bool crosses(const net::Path& path, std::uint64_t as_number) {
    return is_in(std::to_string(as_number), words(path.as_path));
}

/// Equally good paths on one router. Which of them it passes on can depend on which came first.
struct Tie {
    std::uint64_t as_number;
    std::vector<const net::Path*> paths;
};

std::vector<const net::Path*> tied_for_best(const net::Paths& paths) {
    const auto rank = [](const net::Path& path) {
        return std::tuple(path.usable, path.from.empty(), path.local_pref, words(path.as_path).size());
    };
    const auto best = std::ranges::find_if(paths, &net::Path::best);
    std::vector<const net::Path*> tied;
    for (const auto& path : paths)
        if (best != paths.end() && rank(path) == rank(*best))
            tied.push_back(&path);
    return tied;
}

Keys ecmp_width(const net::Route& route) {
    return route.next_hops.size() > 1 ? Keys{{"min_next_hops", route.next_hops.size()}} : Keys();
}

class BaselineWriter {
public:
    BaselineWriter(const diff::Snapshot& snapshot, const Survey& survey, RouteSelection routes)
        : routes_(std::move(routes)) {
        for (const auto& [node, router] : snapshot.routers)
            for (const auto& [vrf, table] : router.vrfs)
                for (const auto& [prefix, state] : table)
                    if (auto tied = tied_for_best(state.paths); tied.size() > 1 && !router.sessions.empty())
                        ties_[prefix].push_back({router.sessions.front().local_as, std::move(tied)});
        for (const auto& gap : snapshot.gaps)
            if (gap.family.empty())
                left_out.push_back(gap.str());
        for (const auto& reason : snapshot.restless)
            left_out.push_back("the lab was not quiet: " + reason);
        for (const auto& [node, router] : snapshot.routers)
            add_router(node, router);
        add_survey(survey);
        std::ranges::move(routes_.left_out(), std::back_inserter(left_out));
    }

    input::YamlItems checks;
    Strings left_out;

private:
    void comment(const std::string& text) { pending_comment_ = text; }

    void add(const char* type, const std::string& vrf, const Keys& keys, const Keys& more_keys = {},
             std::string remark = {}) {
        auto check = YamlValue::map();
        check.remark = std::move(remark);
        check.on_one_line().with("type", type).with("node", node_);
        if (vrf != net::default_vrf)
            check.with("vrf", vrf);
        for (const auto* each : {&keys, &more_keys})
            for (const auto& [key, value] : *each)
                check.with(key, value);
        if (!pending_comment_.empty()) {
            check.starts_paragraph = checks.size() > 0;
            check.comments = {std::exchange(pending_comment_, {})};
        }
        checks.add(std::move(check));
    }

    void add_survey(const Survey& survey) {
        for (const auto& section : survey.sections) {
            node_ = section.node;
            comment(node_ + ": " + section.heading);
            for (const auto& check : section.checks)
                add(check.type, check.vrf, check.keys);
        }
        std::ranges::copy(survey.left_out, std::back_inserter(left_out));
    }

    void add_router(const std::string& node, const net::NodeState& router) {
        node_ = node;
        comment(node + ": BGP sessions, and the prefixes that each brings");
        for (const auto& session : router.sessions)
            add_session(session, router);
        comment(node + ": learned routes");
        for (const auto& [vrf, table] : router.vrfs)
            for (const auto& [prefix, state] : table)
                for (const auto& route : state.routes)
                    if (routes_.includes_next(node, vrf, prefix, route))
                        add("route", vrf, {{"prefix", prefix.str()}, {"protocol", route.protocol}},
                            ecmp_width(route));
        comment(node + ": default routes that it does not learn today");
        for (const auto& [vrf, table] : router.vrfs)
            add_guards(vrf, table, router);
    }

    void add_session(const net::Session& session, const net::NodeState& router) {
        const Keys neighbor{{"neighbor", session.neighbor}};
        const auto name =
            fmt::format("the session from {} to {}{}", node_, session.neighbor, net::in_vrf(session.vrf));
        if (!session.established() || !router.vrfs.contains(session.vrf)) {
            left_out.push_back(
                name + (session.established() ? " is in a BGP view" : " is " + session.describe_state()));
            return;
        }
        add("bgp_session", session.vrf, neighbor);
        for (const auto& [family, state] : session.families) {
            if (!state.negotiated)
                continue;
            auto keys = neighbor;
            if (family != "ipv4-unicast")
                keys.emplace_back("afi", family);
            if (net::is_unicast(family))
                add_count(session, keys, family == "ipv6-unicast", router.vrfs.at(session.vrf));
            else if (family == "evpn" && !state.add_path)
                add("bgp_prefixes", session.vrf, keys, {{"exact", state.accepted}});
            else
                left_out.push_back(fmt::format("the {} prefixes of {} cannot be counted", family, name));
        }
    }

    void add_count(const net::Session& session, const Keys& keys, bool is_v6, const net::Table& table) {
        std::size_t certain = 0, doubtful = 0;
        for (const auto& [prefix, state] : table) {
            if (prefix.is_v6() != is_v6)
                continue;
            const auto path = std::ranges::find(state.paths, session.neighbor, &net::Path::from);
            if (depends_on_order(prefix, session, path == state.paths.end() ? nullptr : &*path))
                ++doubtful;
            else
                certain += path != state.paths.end();
        }
        if (doubtful == 0)
            add("bgp_prefixes", session.vrf, keys, {{"exact", certain}});
        else
            add("bgp_prefixes", session.vrf, keys, {{"min", certain}, {"max", certain + doubtful}},
                "A tie upstream goes to whichever path comes first.");
    }

    // If the tie goes to a path through our own AS, what the neighbor sends us is dropped as a loop.
    bool depends_on_order(const net::Prefix& prefix, const net::Session& session,
                          const net::Path* received) const {
        const auto ties = ties_.find(prefix);
        return ties != ties_.end() && std::ranges::any_of(ties->second, [&](const Tie& tie) {
                   const auto looping = std::ranges::count_if(
                       tie.paths, [&](auto* path) { return crosses(*path, session.local_as); });
                   const bool is_upstream =
                       tie.as_number == session.remote_as || (received && crosses(*received, tie.as_number));
                   return is_upstream && looping > 0 && looping < std::ssize(tie.paths);
               });
    }

    // By protocol: a lab that containerlab deployed by itself has a default route from the kernel.
    void add_guards(const std::string& vrf, const net::Table& table, const net::NodeState& router) {
        std::set<std::pair<bool, std::string>> spoken;
        for (const auto& session : router.sessions)
            for (const auto& [family, state] : session.families)
                if (session.vrf == vrf && state.negotiated && net::is_unicast(family))
                    spoken.emplace(family == "ipv6-unicast", "bgp");
        for (const auto& [prefix, state] : table)
            for (const auto& route : state.routes)
                if (net::is_learned(route.protocol))
                    spoken.emplace(prefix.is_v6(), route.protocol);
        for (const auto& [is_v6, protocol] : spoken) {
            const net::Prefix everything({.is_v6 = is_v6}, 0);
            auto state = table.contains(everything) ? table.at(everything) : net::PrefixState();
            net::reconcile(state.routes, state.paths);
            if (std::ranges::find(state.routes, protocol, &net::Route::protocol) == state.routes.end())
                add("route", vrf,
                    {{"prefix", everything.str()},
                     {"protocol", protocol},
                     {"present", YamlValue::plain("false")}});
        }
    }

    RouteSelection routes_;
    std::map<net::Prefix, std::vector<Tie>> ties_;
    std::string node_, pending_comment_;
};

// Drivers that the topology does not tell, and the commands without which the lab was not as recorded.
YamlValue node_settings(const diff::Snapshot& snapshot, const platform::LabDefinition& lab) {
    std::map<std::string, YamlValue> by_node;
    for (const auto& [node, router] : snapshot.routers)
        if (const auto* own = lab.platform_of(node); !own->is_named_by(*lab.topology.find(node)))
            by_node[node] = YamlValue::map().with("driver", std::string(own->name())).on_one_line();
    for (const auto& [node, commands] : lab.setup.by_node) {
        Strings texts;
        std::ranges::transform(commands, std::back_inserter(texts), &topology::ExecLine::text);
        by_node.try_emplace(node, YamlValue::map()).first->second.with("setup", YamlValue::list(texts));
    }
    auto settings = YamlValue::map();
    for (auto& [node, own] : by_node)
        settings.with(node, std::move(own));
    return settings;
}

Baseline baseline_with(RouteSelection routes, const diff::Snapshot& snapshot, const Survey& survey,
                       const platform::LabDefinition& lab, const fs::path& file) {
    BaselineWriter writer(snapshot, survey, std::move(routes));
    auto document = YamlValue::map();
    document.comments = {
        fmt::format("Recorded by `netdryrun record` from lab {}.", one_line(lab.topology.name)),
        "It says what the lab did, which may not be what it should do: review it."};
    if (!writer.left_out.empty())
        document.comments.insert(document.comments.end(), {"", "Not recorded:"});
    for (const auto& item : writer.left_out)
        document.comments.push_back("  " + one_line(item, 300));
    const auto timeout = std::max({check::default_timeout, 2 * snapshot.waited, lab.setup.timeout});
    const auto folder_of = [](const fs::path& path) {
        return fs::weakly_canonical(fs::absolute(path).parent_path());
    };
    document
        .with("lab", (folder_of(lab.path) / lab.path.filename()).lexically_relative(folder_of(file)).string())
        .with("timeout", static_cast<std::uint64_t>(std::llround(timeout.count())));
    if (auto settings = node_settings(snapshot, lab); !settings.children.empty())
        document.with("nodes", std::move(settings));
    return {input::write_yaml(std::move(document), "checks", writer.checks), writer.checks.size(),
            std::move(writer.left_out)};
}

} // namespace

Baseline write_baseline(const diff::Snapshot& snapshot, const Survey& survey,
                        const platform::LabDefinition& lab, const fs::path& file) {
    // Routes get the room in a check file that all else leaves.
    const auto bare = baseline_with(RouteSelection(snapshot.routers, {}), snapshot, survey, lab, file);
    const RouteSelection::Room room{input::most_list_entries -
                                        std::min(bare.checks, input::most_list_entries),
                                    largest_input - std::min(bare.text.size(), largest_input)};
    return baseline_with(RouteSelection(snapshot.routers, room), snapshot, survey, lab, file);
}

} // namespace netdryrun::workflow
