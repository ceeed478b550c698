#pragma once

#include "netdryrun/diff/snapshot.hpp"
#include "netdryrun/diff/subject.hpp"

namespace netdryrun::diff {

/// What is different on one node. Any number of prefixes can share it.
struct Change {
    Aspect aspect;
    std::string node, vrf;
    Strings names;         ///< The values of its subject's fields.
    std::string attribute; ///< Of a best path; or the way that a subject goes.
    std::string before, after;
    std::string table; ///< Of the kernel, unless it is the VRF's own.
    Strings next_hops; ///< Those that a changed route now has, as an intent file names them.

    auto operator<=>(const Change&) const = default;
};

/// Why a difference is only noted, and needs no declaration.
enum class Note {
    none,
    harmless,    ///< Such as a safeguard that is gained.
    consequence, ///< Of another difference, which stands for it.
    boot_order,  ///< The files of BEFORE can end in the same state.
};

struct Difference {
    std::shared_ptr<const Change> change;
    net::Prefix prefix; ///< If it `has_prefix`.
    bool declared = false;
    Note note = Note::none;

    bool is_noted() const { return note != Note::none; }
    bool is_undeclared() const { return !declared && !is_noted(); }
    bool has_prefix() const;
    /// The prefix, or the names.
    std::string subject() const;
};
using Differences = std::vector<Difference>;

/// What differs in the parts of the state that both snapshots have.
Differences differences(const Snapshot& before, const Snapshot& after);

/// A path's attributes by the names that intent files use, each as text.
using Attributes = std::map<std::string, std::string>;
Attributes attributes_of(const net::Path& path);
const Strings& attribute_names();
inline constexpr std::string_view no_value = "none";

/// The router's best path to a prefix, or null.
const net::Path* best_path(const Routers& routers, const std::string& node, const std::string& vrf,
                           const net::Prefix& prefix);

/// The same change on every node that has it.
struct Group {
    std::vector<Difference> members;
    bool declared = false;

    const Change& first() const { return *members.front().change; }
    Note note() const { return members.front().note; }

    /// Such as "10.0.0.0/24 now reaches 28 routers: r1, r2, r3 and 25 more".
    /// It may stand for `more` prefixes that change alike.
    std::string summary(std::size_t more = 0) const;
};

/// Undeclared groups come first.
std::vector<Group> grouped(std::vector<Difference> differences);

/// What a reader is told: one group, and those that are like it.
struct Headline {
    Group first;
    std::size_t place = 0; ///< Of `first`, among the groups.
    std::size_t more = 0;

    std::string summary() const { return first.summary(more); }
};

/// As many as one can read.
inline constexpr std::size_t most_headlines = 100;

/// One for each group, in order, unless there are more than `most_headlines`. Then prefixes that change alike
/// share one, so that a rare change stands out beside a sweeping one. There can still be more than that.
std::vector<Headline> headlines_of(const std::vector<Group>& groups);

} // namespace netdryrun::diff
