#pragma once

#include "netdryrun/platform/frr/transcript.hpp"
#include "netdryrun/platform/importer.hpp"

namespace netdryrun::platform::frr {

/// One of production's files as a lab can run it. It keeps every line in its place: what is set aside becomes
/// a comment.
class LabCopy {
public:
    /// `source` is the user's file. Each change is added to `notices`.
    LabCopy(Excerpt excerpt, std::string source, Notices& notices);

    /// The lines that the router refused, with its reasons, by their numbers in the copy.
    void set_aside_refused(const std::map<int, std::string>& reasons);
    void set_aside_what_needs_production();
    void set_aside_mpls();
    void set_aside_vrfs();
    /// Gives another name to each interface whose own Linux does not allow.
    void rename_interfaces();

    /// Those that are left, with their lines in the user's file.
    Statements statements() const;
    std::string text() const { return excerpt_.text(); }

private:
    using Place = Statements::const_iterator;

    Place opening_of(Place inside) const;
    /// With the block that it opens, if it does.
    void set_aside(Place first, std::string_view reason);
    std::string& line_of(const Statement& statement);

    Excerpt excerpt_;
    std::string source_;
    Notices& notices_;
    Statements written_;
    std::set<int> lines_set_aside_;
};

/// The same text without any password or key that it ends in.
std::string without_secret(const Statement& statement);

} // namespace netdryrun::platform::frr
