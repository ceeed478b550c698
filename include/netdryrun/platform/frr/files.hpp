#pragma once

#include "netdryrun/topology/topology.hpp"

/// The files by which a lab configures FRR.
namespace netdryrun::platform::frr {

using topology::Node;

inline constexpr std::string_view daemons_file = "/etc/frr/daemons";
inline constexpr std::string_view config_file = "/etc/frr/frr.conf";

/// containerlab's own kind for FRR, which makes the files from the node's keys.
inline bool is_own_kind(std::string_view kind) {
    return is_one_of(kind, {"frr", "frrouting"});
}

/// That kind's list of daemons, if `key` holds it.
const input::Yaml* daemon_list_in(const topology::OtherKey& key);

/// Every FRR daemon, in the order they start.
const Strings& daemon_names();

/// FRR's `daemons` file. It is shell text, which is read and never run.
class DaemonsFile {
public:
    explicit DaemonsFile(std::string_view text);

    bool enabled(const std::string& daemon) const;
    std::string setting(const std::string& name) const;

private:
    std::map<std::string, std::string> settings_;
};

/// The node's `daemons` file: the one that is bound, or the one that its kind or image comes with.
std::string daemons_file_text(const Node& node);

/// Whether the node has a `frr.conf`, which is then its only configuration.
bool has_integrated_config(const Node& node);

/// Where the node sees the configuration files that the lab gives it and that FRR will read.
Strings config_files(const Node& node);

/// The text of the node's FRR configuration files and `exec` lines, for a look before it boots.
std::string configuration_text(const Node& node);

} // namespace netdryrun::platform::frr
