#pragma once

#include "netdryrun/check/check_file.hpp"

namespace netdryrun::check {

/// Reads lists of checks against the lab that they are for.
class CheckReader {
public:
    /// `file` has its lab and timeout. If the topology could not be read it has no nodes, and
    /// node names go unchecked.
    explicit CheckReader(const CheckFile& file) : file_(file) {}

    /// The `checks` of `owner`, of which there must be at least one.
    std::vector<Check> read_list(input::Fields& owner);

    /// `name` if the topology has such a node. Throws Error otherwise.
    std::string as_node(const std::string& name) const;

    /// Says that the check file names this node's driver.
    void note_driver_of(const std::string& node) { with_driver_.insert(node); }

private:
    std::optional<Check> read(const input::Yaml& value, input::Problems& problems);
    void require_driver(const CheckType& type, const Check& check, input::Fields& fields) const;
    void warn_of_own_address(Check& check);

    const CheckFile& file_;
    std::set<std::string> with_driver_;
    std::map<std::string, std::set<net::Address>> declared_addresses_;
};

} // namespace netdryrun::check
