#pragma once

#include <map>
#include <string>

namespace netdryrun::net {

/// One line of a router's configuration.
struct ConfigLine {
    std::string text;     ///< Fit to be shown: it has no secret in it.
    std::string value;    ///< What it sets, such as an AS number or a list's name.
    std::string identity; ///< The same in the user's file and in the running configuration.
    std::string file;     ///< As the user knows it. Empty in a running configuration.
    int line = 0;
    bool is_negated = false;
    std::string block; ///< The line that opens the block that it is in, if any.
};

// clang-format off
/// What a line can set. Several protocols share some.
enum class Setting {
    shutdown, passive, password, bfd, bfd_profile, router_id, maximum_paths, route_filter,
    // A BGP neighbor.
    remote_as, local_as, peer_group, source, multihop, ttl_security, skips_connected_check, role,
    enforces_first_as, retry_time, hold_time, least_hold_time,
    // One address family of a neighbor.
    activate, reflector_client, route_server_client, next_hop_self, keeps_attributes, allows_own_as,
    overrides_as, removes_private_as, sends_communities, originates_default, prefix_limit, sent_prefix_limit,
    prefix_warning, route_map_in, route_map_out, prefix_list_in, prefix_list_out, as_path_list_in,
    as_path_list_out, access_list_in, access_list_out, filter_in, filter_out,
    // A BGP instance, or one of its families.
    cluster_id, reflects_between_clients, multipath_relax, advertises_vnis, import_targets, export_targets,
    // What a route map does to a route.
    local_pref, med, weight, communities, large_communities, deletes_communities, prepends, next_hop,
    // An IGP, or one of its interfaces.
    area, area_type, carries_ipv6, cost, hello_interval, dead_interval, network_type, authentication,
    ignores_mtu, level, metric_style, topology, overloaded, system_address,
};
// clang-format on

/// The lines of one block of a configuration, by what they set.
class Settings {
public:
    void set(Setting setting, ConfigLine line) { lines_[setting] = std::move(line); }

    /// The line that turns the setting on or off, or null.
    const ConfigLine* mention(Setting setting) const {
        const auto found = lines_.find(setting);
        return found == lines_.end() ? nullptr : &found->second;
    }
    /// The line that turns it on, or null.
    const ConfigLine* find(Setting setting) const {
        const auto* line = mention(setting);
        return line && !line->is_negated ? line : nullptr;
    }
    /// The line that turns it off, or null.
    const ConfigLine* negation(Setting setting) const { return find(setting) ? nullptr : mention(setting); }
    std::string value(Setting setting) const { return find(setting) ? find(setting)->value : ""; }

    /// Takes from `defaults` what is not mentioned here.
    void inherit(const Settings& defaults) { lines_.insert(defaults.lines_.begin(), defaults.lines_.end()); }
    const std::map<Setting, ConfigLine>& lines() const { return lines_; }

private:
    std::map<Setting, ConfigLine> lines_;
};

} // namespace netdryrun::net
