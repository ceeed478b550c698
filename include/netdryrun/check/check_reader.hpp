#pragma once

#include "netdryrun/check/check_file.hpp"

namespace netdryrun::check {

/// Reads lists of checks against the lab that they are for.
class CheckReader {
public:
    /// `file` has its lab and timeout. If the topology could not be read it has no nodes, and
    /// node names go unchecked.
    explicit CheckReader(const CheckFile& file) : file_(file), map_(std::make_shared<LabMap>(file.lab)) {}

    /// The `checks` of `owner`, of which there must be at least one.
    std::vector<Check> read_list(input::Fields& owner);

    /// `name` if the topology has such a node. Throws Error otherwise.
    std::string as_node(const std::string& name) const { return map_->as_node(name); }

    const LabMap& map() const { return *map_; }

    /// Call it once `file` has the drivers that it names.
    void note_drivers();

private:
    void read(const input::Yaml& value, input::Problems& problems, std::vector<Check>& checks);
    std::optional<Check> read_for(const std::string& node, bool is_one_of_several, const input::Yaml& value,
                                  input::Problems& problems);
    void require_driver(const CheckType& type, const Check& check, input::Fields& fields) const;
    void warn_of_own_address(Check& check) const;

    const CheckFile& file_;
    std::shared_ptr<const LabMap> map_;
    std::size_t count_ = 0;
};

} // namespace netdryrun::check
