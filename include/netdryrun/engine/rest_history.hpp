#pragma once

#include "netdryrun/base/error.hpp"
#include "netdryrun/net/state.hpp"

namespace netdryrun::engine {

/// What the looks at a lab have shown so far. It lasts as long as the lab, so that a lab that is known to be
/// still need not show it again.
class RestHistory {
public:
    /// Takes a look. Gives the routers on which something has changed since the one before.
    Strings note_movement(const net::LabState& state);

    /// Takes what is awaited as of the same look, and gives it back without what has had its time. `is_whole`
    /// says that the loose ends are among it.
    std::vector<net::Underway> note_unrest(Seconds time, std::vector<net::Underway> awaited, bool has_moved,
                                           bool is_whole);

    /// The first of the looks in a row that showed nothing awaited, and no change from the one before.
    std::optional<Seconds> still_since() const { return still_since_; }
    Seconds last_unrest() const { return last_unrest_; }
    std::optional<Seconds> last_look() const { return last_look_; }

    std::vector<Warning> hopeless; ///< As of the last look at the loose ends.

private:
    std::map<std::string, std::string> fingerprints_;
    std::map<std::string, Seconds> awaited_since_;
    std::optional<Seconds> still_since_, last_look_;
    Seconds last_unrest_{0};
};

} // namespace netdryrun::engine
