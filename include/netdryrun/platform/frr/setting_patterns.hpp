#pragma once

#include "netdryrun/platform/frr/phrase.hpp"

/// How FRR spells each setting, block by block. The first pattern that matches a line counts.
namespace netdryrun::platform::frr::patterns {

using enum net::Setting;

/// After `neighbor NAME`.
inline constexpr SettingPattern neighbor[]{
    {"remote-as *", remote_as},
    {"local-as *", local_as},
    {"peer-group *", peer_group},
    {"shutdown", shutdown},
    {"passive", passive},
    {"password ...", password},
    {"bfd profile *", bfd_profile},
    {"bfd", bfd},
    {"update-source *", source},
    {"ebgp-multihop ...", multihop},
    {"ttl-security hops *", ttl_security},
    {"disable-connected-check", skips_connected_check},
    {"local-role *", role},
    {"enforce-first-as", enforces_first_as},
    {"timers connect *", retry_time},
    {"timers ? *", hold_time},
};

inline constexpr SettingPattern neighbor_family[]{
    {"activate", activate},
    {"route-reflector-client", reflector_client},
    {"route-server-client", route_server_client},
    {"next-hop-self ...", next_hop_self},
    {"attribute-unchanged ...", keeps_attributes},
    {"allowas-in", allows_own_as},
    {"as-override", overrides_as},
    {"remove-private-AS", removes_private_as},
    {"send-community ...", sends_communities},
    {"default-originate", originates_default},
    {"maximum-prefix * warning-only", prefix_warning},
    {"maximum-prefix * ? warning-only", prefix_warning},
    {"maximum-prefix *", prefix_limit},
    {"maximum-prefix-out *", sent_prefix_limit},
    {"weight *", weight},
    {"route-map * in", route_map_in},
    {"route-map * out", route_map_out},
    {"prefix-list * in", prefix_list_in},
    {"prefix-list * out", prefix_list_out},
    {"filter-list * in", as_path_list_in},
    {"filter-list * out", as_path_list_out},
    {"distribute-list * in", access_list_in},
    {"distribute-list * out", access_list_out},
};

inline constexpr SettingPattern bgp[]{
    {"bgp router-id *", router_id},
    {"bgp cluster-id *", cluster_id},
    {"bgp shutdown", shutdown},
    {"timers bgp ? *", hold_time},
    {"bgp minimum-holdtime *", least_hold_time},
    {"bgp client-to-client reflection", reflects_between_clients},
    {"bgp bestpath as-path multipath-relax", multipath_relax},
    {"bgp default local-preference *", local_pref},
    {"bgp disable-ebgp-connected-route-check", skips_connected_check},
};

/// In an address family, or one of its VNIs.
inline constexpr SettingPattern bgp_family[]{
    {"maximum-paths ...", maximum_paths},        {"table-map *", route_filter},
    {"advertise-all-vni", advertises_vnis},      {"route-target import ...", import_targets},
    {"route-target export ...", export_targets},
};

inline constexpr SettingPattern igp[]{
    {"? router-id *", router_id},
    {"passive-interface default", passive},
    {"maximum-paths *", maximum_paths},
    {"default-information originate", originates_default},
    {"max-metric router-lsa administrative", overloaded},
    {"set-overload-bit", overloaded},
    {"net *", system_address},
    {"is-type *", level},
    {"metric-style *", metric_style},
    {"topology *", topology},
    {"area-password ? ...", password},
    {"domain-password ? ...", password},
};

/// After `area ID`.
inline constexpr SettingPattern area_of_igp[]{
    {"authentication ...", authentication},
    {"filter-list prefix * in", prefix_list_in},
    {"filter-list prefix * out", prefix_list_out},
    {"range * not-advertise", route_filter},
    {"stub ...", area_type},
    {"nssa ...", area_type},
};

/// In an interface, after `ip ospf`, `ipv6 ospf6` or `isis`.
inline constexpr SettingPattern igp_interface[]{
    {"area *", area},
    {"passive", passive},
    {"cost *", cost},
    {"metric level-1 *", cost},
    {"metric level-2 *", cost},
    {"metric *", cost},
    {"hello-interval *", hello_interval},
    {"dead-interval ...", dead_interval},
    {"network *", network_type},
    {"authentication-key ...", password},
    {"message-digest-key ...", password},
    {"authentication key-id ...", password},
    {"password ...", password},
    {"authentication ...", authentication},
    {"mtu-ignore", ignores_mtu},
    {"circuit-type *", level},
    {"bfd profile *", bfd_profile},
    {"bfd", bfd},
};

/// For an interface, and a BFD peer or profile.
inline constexpr SettingPattern switches[]{{"shutdown", shutdown}, {"passive-mode", passive}};

} // namespace netdryrun::platform::frr::patterns
