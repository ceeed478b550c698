// Most of what a daemon holds back shows in none of its protocol's commands. But every daemon lists its
// running timers, each by the function that it will call, and with the time that is left.
#include "netdryrun/platform/frr/activity.hpp"
#include "netdryrun/platform/frr/vtysh.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::frr {
namespace {

using TimesLeft = std::multimap<std::string_view, std::string_view>; // By function.

// Timers that run once, and can change a route when they fire. Periodic ones do not belong here.
constexpr std::pair<std::string_view, std::string_view> holding_timers[] = {
    {"bgp_update_delay_timer", "bgp is in its update-delay"},
    {"bgp_maxmed_onstartup_timer", "bgp announces its start-up MED"},
    {"bgp_route_map_update_timer", "bgp has yet to apply a route-map"},
    {"subgroup_coalesce_timer", "bgp is holding back updates"},
    {"bgp_announce_route_timer_expired", "bgp is holding back updates"},
    {"bgp_routeadv_timer", "bgp is holding back updates"},
    {"bgp_graceful_deferral_timer_expire", "bgp defers its selection after a restart"},
    {"bgp_route_select_timer_expire", "bgp defers its selection after a restart"},
    {"bgp_graceful_restart_timer_expire", "bgp keeps the routes of a neighbor that may be restarting"},

    {"ospf_stub_router_timer", "ospf announces its start-up max-metric"},
    {"ospf_spf_calculate_schedule_worker", "ospf has yet to compute routes"},
    {"ospf_ase_calculate_timer", "ospf has yet to compute routes"},
    {"ospf_abr_task_timer", "ospf has yet to announce routes between areas"},
    {"ospf_asbr_external_aggr_process", "ospf has yet to summarize external routes"},
    {"ospf_asbr_redist_update_timer", "ospf has yet to redistribute"},
    {"ospf_asbr_nssa_redist_update_timer", "ospf has yet to redistribute"},
    {"ospf_distribute_list_update_timer", "ospf has yet to redistribute"},
    {"ospf_gr_grace_period_expired", "ospf is in a graceful restart"},
    {"ospf_handle_grace_timer_expiry", "ospf helps a neighbor to restart"},
    {"ospf_ldp_sync_holddown_timer", "ospf is waiting for LDP"},
    {"ospf_deferred_shutdown_timer", "ospf is shutting down"},

    {"ospf6_spf_calculation_thread", "ospf6 has yet to compute routes"},
    {"ospf6_ase_calculate_timer", "ospf6 has yet to compute routes"},
    {"ospf6_abr_task_timer", "ospf6 has yet to announce routes between areas"},
    {"ospf6_asbr_summary_process", "ospf6 has yet to summarize external routes"},
    {"ospf6_asbr_routemap_update_timer", "ospf6 has yet to redistribute"},
    {"ospf6_lsupdate_send_neighbor", "ospf6 is still flooding"},
    {"ospf6_gr_grace_period_expired", "ospf6 is in a graceful restart"},
    {"ospf6_handle_grace_timer_expiry", "ospf6 helps a neighbor to restart"},

    {"set_overload_on_start_timer", "isis announces its start-up overload bit"},
    {"isis_run_dr", "isis awaits an election"},
    {"isis_run_spf_cb", "isis has yet to compute routes"},
    {"isis_area_verify_routes_cb", "isis has yet to compute routes"},
    {"tx_queue_send_event", "isis is still flooding"},
    {"isis_ldp_sync_holddown_timer", "isis is waiting for LDP"},

    {"rip_triggered_interval", "rip is holding back updates"},
    {"ripng_triggered_interval", "ripng is holding back updates"},
    {"zebra_route_map_update_timer", "zebra has yet to apply a route-map"},
    {"rib_sweep_route", "zebra keeps routes from before its start"},
};

constexpr Seconds default_lsp_interval{30}, longest_lsp_interval{120};

// "  (bgp_start_timer)      00:00:00.333", under headings for each daemon and thread.
TimesLeft timers_in(const Reply& listing) {
    constexpr std::size_t time_column = 52;
    TimesLeft timers;
    for (const auto line : lines(listing.output)) {
        if (line.starts_with("  ") && line.size() > time_column) {
            auto name = line.substr(0, time_column);
            name.remove_prefix(std::min(name.size(), name.find_first_not_of(" (&")));
            timers.emplace(name.substr(0, name.find_first_of(" )")), line.substr(time_column));
        } else if (!trim(line).empty() && !line.starts_with("---") && !contains(line, " timers for ")) {
            not_understood(line);
        }
    }
    if (!contains(listing.output, "timers for zebra"))
        throw Unready("{}", listing.complaint());
    return timers;
}

// "00:01:58.062", with weeks and days in front if it has them, or a minus if it is overdue.
Seconds time_left(std::string_view text) {
    const auto clock = text.substr(text.find_last_of("wd -") + 1);
    const auto parts = split(clock, ':');
    if (parts.size() != 3)
        not_understood(text);
    Seconds left{0};
    for (const auto part : parts) {
        const auto number = to_number<double>(part);
        if (!number || !(*number >= 0 && *number < 60))
            not_understood(text);
        left = 60 * left + Seconds(*number);
    }
    if (text.starts_with('-'))
        return Seconds(0);
    return clock.size() == text.size() ? left : std::chrono::days(1); // No timer here is longer.
}

// The last of these timers that fires within `limit`.
std::optional<Seconds> latest(const TimesLeft& timers, std::initializer_list<std::string_view> functions,
                              Seconds limit = Seconds::max()) {
    std::optional<Seconds> last;
    for (const auto function : functions)
        for (auto [timer, end] = timers.equal_range(function); timer != end; ++timer)
            if (const auto left = time_left(timer->second); left <= limit)
                last = std::max(left, last.value_or(left));
    return last;
}

// " lsp-timers level-1 gen-interval 60 refresh-interval …", or " lsp-gen-interval level-1 60".
Pending<Seconds> configured_lsp_interval(Dialogue& dialogue) {
    const auto settings = read_settings("isisd", " lsp-.*gen-interval ", dialogue);
    if (!settings)
        return std::nullopt;
    auto longest = default_lsp_interval;
    for (const auto line : *settings) {
        auto parts = words(line);
        std::erase_if(parts, [](auto word) { return !to_number<unsigned>(word); });
        if (parts.empty())
            not_understood(line);
        longest = std::max(longest, Seconds(*to_number<unsigned>(parts.front())));
    }
    return longest;
}

} // namespace

Pending<std::vector<net::Underway>> read_held_back(Dialogue& dialogue) {
    // FRR 10 renamed the command. A name that vtysh does not know costs next to nothing.
    const auto* listing = dialogue.ask(vtysh("show event timers"));
    const auto* older_listing = dialogue.ask(vtysh("show thread timers"));
    if (!listing || !older_listing)
        return std::nullopt;
    const auto is_unknown = [](const Reply* reply) { return contains(reply->output, "% Unknown command"); };
    std::vector<net::Underway> held_back;
    if (is_unknown(listing) && is_unknown(older_listing)) // Before FRR 8.3.
        return held_back;
    const auto timers = timers_in(is_unknown(listing) ? *older_listing : *listing);
    for (const auto& [function, what] : holding_timers)
        if (const auto left = latest(timers, {function}))
            held_back.push_back({std::string(what), *left});

    // FRR 8 starts this one on every change of a best path, whether or not it has a use.
    if (const auto left = latest(timers, {"update_group_refresh_default_originate_route_map"})) {
        const auto* sessions = dialogue.ask(all_sessions_command());
        if (!sessions)
            return std::nullopt;
        if (contains(sessions->output, "\"defaultRouteMap\""))
            held_back.push_back({"bgp has yet to review a conditional default route", *left});
    }

    // A session that overflows again restarts for ever, so only the shortest restart is awaited, and once.
    constexpr Seconds shortest_restart{60};
    if (latest(timers, {"bgp_maximum_prefix_restart_timer"}, shortest_restart))
        held_back.push_back({"bgp is to restart a session after its prefix limit", shortest_restart, true});

    // One timer serves both an LSP's periodic refresh and a change to it, which is due much sooner.
    const auto lsp_due_within = [&](Seconds limit) {
        return latest(timers, {"lsp_refresh", "lsp_l1_refresh_pseudo", "lsp_l2_refresh_pseudo"}, limit);
    };
    const auto interval = lsp_due_within(longest_lsp_interval) > default_lsp_interval
                              ? configured_lsp_interval(dialogue)
                              : default_lsp_interval;
    if (!interval)
        return std::nullopt;
    if (const auto left = lsp_due_within(*interval))
        held_back.push_back({"isis has yet to announce a change", *left});
    return held_back;
}

} // namespace netdryrun::platform::frr
