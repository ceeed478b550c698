#pragma once

#include "netdryrun/base/files.hpp"
#include "netdryrun/base/seconds.hpp"
#include "netdryrun/base/text.hpp"
#include "netdryrun/input/yaml.hpp"
#include "netdryrun/net/address.hpp"

#include <functional>
#include <map>
#include <set>

/// A containerlab file, resolved to nodes, links and the files that they use.
namespace netdryrun::topology {

struct Bind {
    std::string written; ///< As in the file.
    fs::path source;     ///< Absolute. Empty for a volume, or a file that containerlab generates.
    std::string target;
    std::string mode;
    input::Position position;
};

struct ExecLine {
    std::string text;
    Strings argv;
    input::Position position;
};

/// A key that this reader does not interpret. Its platform may; else a runtime passes it on, accepts it
/// or refuses it.
struct OtherKey {
    std::string name;
    input::Position position;
    input::YamlPtr value;
};

/// A node with what it inherits from its group, its kind and the defaults.
struct Node {
    std::string name;
    input::Position position;
    std::string kind, image, hostname, network_mode;
    std::string container_runtime; ///< containerlab's `runtime`.
    std::vector<Bind> binds;
    std::vector<ExecLine> exec;
    Strings command; ///< `entrypoint`, then `cmd`.
    bool has_entrypoint = false;
    std::map<std::string, std::string> env, sysctls;
    fs::path startup_config;
    std::string inline_startup_config;

    std::optional<net::Address> management_v4, management_v6;
    Seconds startup_delay{0};
    std::vector<OtherKey> other_keys; ///< In rising precedence.

    bool is_bridge() const { return kind == "bridge" || kind == "ovs-bridge"; }
    /// In the other modes it shares a network that is not its own to read or change.
    bool has_own_network() const { return network_mode != "host" && !network_mode.starts_with("container:"); }
    bool has_management_interface() const { return network_mode != "none" && !is_bridge(); }
    bool has_key(std::string_view key) const;

    /// The user's file that the node sees at `path`, if there is one.
    std::optional<fs::path> bound_file(const fs::path& path) const;
};

struct Endpoint {
    std::string node, interface, mac;

    std::string str() const { return node + ":" + interface; }
};

struct Link {
    std::string type = "veth";
    std::vector<Endpoint> ends; ///< The ends on lab nodes: two for `veth`, else one.
    std::uint64_t mtu = 9500;
    input::Position position;
};

inline constexpr std::string_view management_interface = "eth0";

struct Topology {
    fs::path file;      ///< Canonical.
    fs::path folder;    ///< What relative paths start from.
    std::string shown;  ///< The file as messages name it.
    std::string sha256; ///< Of the bytes that were parsed.
    input::YamlPtr document;

    std::string name;
    std::optional<std::string> prefix;
    std::vector<Node> nodes;
    std::vector<Link> links;
    std::optional<net::Prefix> management_v4, management_v6;

    std::set<fs::path> files;   ///< Every other file and folder that the lab uses.
    bool files_complete = true; ///< False if one is a URL, or does not exist yet.

    const Node* find(std::string_view node_name) const;
    Strings node_names() const;

    /// The link that has this end, or null.
    const Link* link_at(std::string_view node, std::string_view interface) const;
    /// The other end of that link, or null.
    const Endpoint* far_end(std::string_view node, std::string_view interface) const;

    /// Gives the nodes `stand_in` wherever they would see the user's file `original`.
    void substitute(const fs::path& original, const fs::path& stand_in);
};

/// Whether the path is in /proc, /sys or /dev, and so holds no files to copy or hash.
bool is_kernel_path(const fs::path& path);

struct LoadOptions {
    /// Expands a Go template, or throws Error. Without it, templates are refused.
    std::function<std::string(const fs::path&)> render;
    /// If set, every file must lie below this canonical folder.
    fs::path root;

    /// For finding a lab that is up, whose files may since have gone.
    bool allow_missing_files = false;

    /// Throws Error if `path`, with its links resolved, is outside the root.
    void confine(const fs::path& path) const;
};

/// Throws InvalidInput with every mistake in the file, or Error if it cannot be read.
Topology load(const fs::path& file, const LoadOptions& options = {});

/// As `load`, for bytes that are already in memory.
Topology parse(std::string_view bytes, const fs::path& file, const LoadOptions& options = {});

} // namespace netdryrun::topology
