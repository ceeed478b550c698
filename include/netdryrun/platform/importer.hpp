#pragma once

#include "netdryrun/base/files.hpp"
#include "netdryrun/net/configuration.hpp"

#include <set>

namespace netdryrun::platform {

/// A file that may hold production's configuration.
struct SourceFile {
    fs::path path; ///< As the user knows it.
    std::string bytes;
    bool is_named = false; ///< By the user. Else it was found in a folder.
};

/// What the user should know about the lab that is made from their files.
struct Notice {
    enum class Topic { set_aside, guessed, stub, to_do, skipped, secrets };

    Topic topic;
    std::string file; ///< May be empty.
    int line = 0;
    std::string text;
};
using Notices = std::vector<Notice>;

/// A file that a node of the lab gets.
struct NodeFile {
    fs::path target; ///< Where the node sees it.
    std::string text;
    bool has_secrets = false;
};

/// A production router, made fit for a lab.
struct ImportedRouter {
    struct PortFacts {
        std::string vrf; ///< Empty for the default one.
        std::string description;
        bool is_unnumbered = false; ///< It has a BGP neighbor that no address places.
    };

    std::string name;
    std::string source; ///< Its file or folder, as the user knows it.
    std::string image;  ///< Empty if its version is not known.
    std::vector<NodeFile> files;
    net::Configuration configuration; ///< Its lines have their places in the user's files.
    std::map<std::string, PortFacts> ports;
    std::set<std::string> vrfs; ///< But for the default one.
};

/// What a boot has shown that the lab cannot have.
struct LabLimits {
    bool has_vrfs = true;
    /// Why the router refused a line, by node, the name of its file in the lab, and the line there.
    std::map<std::tuple<std::string, std::string, int>, std::string> refused;
};

/// A small router that stands in for a BGP neighbor.
struct StubRouter {
    struct Session {
        net::Address own, neighbor;
        bool is_internal = false, is_multihop = false;
        std::set<std::string> families;
        net::Settings settings; ///< Those of the far end, some of which must be matched.
    };

    std::string name;
    std::string purpose; ///< For a comment.
    std::uint64_t as_number = 0;
    net::Address router_id;
    std::map<std::string, std::vector<net::Interface::Assignment>> addresses; ///< By port.
    std::map<net::Address, net::Address> gateways;                            ///< By destination.
    std::vector<Session> sessions;
    std::vector<net::Prefix> announced;
};

/// How a platform's configurations, as people have them, become the nodes of a lab.
class Importer {
public:
    virtual ~Importer() = default;

    /// Throws InvalidInput with each file that should be a configuration and is none.
    virtual std::vector<ImportedRouter> read(const std::vector<SourceFile>& files, const LabLimits& limits,
                                             Notices& notices) const = 0;
    virtual std::vector<NodeFile> files_of(const StubRouter& stub) const = 0;
    virtual std::string usual_image() const = 0;
};

} // namespace netdryrun::platform
