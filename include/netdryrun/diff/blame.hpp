#pragma once

#include "netdryrun/diff/difference.hpp"
#include "netdryrun/diff/edit.hpp"

namespace netdryrun::diff {

struct Suspects {
    std::vector<const Edit*> edits;
    bool are_likely = false; ///< More speaks for them than that they are near, or the only ones.
};

/// For each group, the edits that fit it best: by the prefixes, neighbors, interfaces and kind of setting
/// that they name, and by how near their node is. What follows from a session or an adjacency shares its
/// edit, and so do all the differences in one prefix.
std::vector<Suspects> blame(const std::vector<const Group*>& groups, const Edits& edits,
                            const Snapshot& before);

} // namespace netdryrun::diff
