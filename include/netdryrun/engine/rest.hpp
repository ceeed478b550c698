#pragma once

#include "netdryrun/engine/live_lab.hpp"
#include "netdryrun/engine/progress.hpp"
#include "netdryrun/engine/unrest.hpp"

namespace netdryrun::engine {

/// How to wait for a lab to come to rest. Moments are by the lab's clock.
///
/// A lab is at rest when every router can be read, no session or adjacency is forming, no router is holding
/// updates back, and nothing has changed for the settle time. What plainly cannot come up is not awaited.
struct RestTerms {
    Seconds start;         ///< Looks fall on a grid from here.
    Seconds deadline;      ///< For a lab that is still restless. Timers that are seen to run add to it.
    Seconds not_before{0}; ///< The lab is watched until then, whatever it does.
    bool is_soak = false;  ///< That is the end of the soak.
    Seconds settle{0};
    /// For how long it is watched afterwards. Advertisement timers that could outlast this and the settle
    /// time stretch the wait.
    Seconds window{0};
    /// While it is restless, and waiting takes real time, look more often than samples are taken.
    bool is_eager = false;

    MeantDown meant_down;
    bool awaits_loose_ends =
        true;                 ///< Else no session that is down, nor a silent IGP interface, is looked into.
    Strings unread;           ///< Routers to leave alone.
    bool with_tables = false; ///< The last look has the routers' tables, and all addresses and ports.

    /// Hears of each look, and of whether anything has changed. Gives what else is awaited.
    std::function<Task<Strings>(const net::LabState&, bool has_moved)> on_look;
};

struct Rest {
    Reading last_look;
    Strings restless; ///< Why the lab is not at rest. Empty if it is.
    std::vector<Warning> warnings;
};

/// Looks at the lab until it is at rest, the deadline has passed, or it is stopped.
Task<Rest> await_rest(LiveLab& lab, const RestTerms& terms, Progress& progress, Stop stop);

/// Asks every node for its addresses and ports.
Task<> read_wiring(LiveLab& lab, Reading& reading);

} // namespace netdryrun::engine
