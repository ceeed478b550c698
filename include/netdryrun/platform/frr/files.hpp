#pragma once

#include "netdryrun/base/error.hpp"
#include "netdryrun/platform/frr/statements.hpp"
#include "netdryrun/topology/topology.hpp"

/// The files by which a lab configures FRR.
namespace netdryrun::platform::frr {

using topology::Node;

inline constexpr std::string_view config_folder = "/etc/frr";
inline constexpr std::string_view daemons_file = "/etc/frr/daemons";
inline constexpr std::string_view config_file = "/etc/frr/frr.conf";

/// containerlab's own kind for FRR, which makes the files from the node's keys.
inline bool is_own_kind(std::string_view kind) {
    return is_one_of(kind, {"frr", "frrouting"});
}

/// That kind's list of daemons, if `key` holds it.
const input::Yaml* daemon_list_in(const topology::OtherKey& key);

/// Where FRR's daemons may be installed.
const Strings& program_folders();

/// Every FRR daemon, in the order they start.
const Strings& daemon_names();

/// FRR's `daemons` file. It is shell text, which is read and never run.
class DaemonsFile {
public:
    explicit DaemonsFile(std::string_view text);

    bool enabled(const std::string& daemon) const;
    /// None unless the daemon runs several times over.
    Strings instances(const std::string& daemon) const;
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

/// The file that the daemon reads if there is no frr.conf.
std::string config_file_of(const std::string& daemon);

/// A configuration file that the lab gives to a node.
struct ConfigFile {
    std::string node;
    std::string path;  ///< Where the node sees it.
    std::string shown; ///< As the user knows it.
    Statements statements;
    fs::path source; ///< The user's file. Empty for text in the topology.

    /// The daemon that it is named after, if it is.
    std::string daemon() const { return fs::path(path).stem().string(); }
};

/// It has no statements if the lab gives the node nothing at `path`.
ConfigFile load_config_file(const Node& node, const std::string& path);

/// Whether the node's commands or its daemons' options name the file, and so may use it.
bool is_named_in_commands(const Node& node, const std::string& path);

Warning never_read(const ConfigFile& file, std::string_view because);

/// The text of the node's FRR configuration files and `exec` lines, for a look before it boots.
std::string configuration_text(const Node& node);

} // namespace netdryrun::platform::frr
