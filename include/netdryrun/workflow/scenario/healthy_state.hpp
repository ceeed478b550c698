#pragma once

#include "netdryrun/diff/snapshot.hpp"
#include "netdryrun/engine/rest.hpp"

namespace netdryrun::workflow {

/// A lab's whole state before a fault, to which it must return.
class HealthyState {
public:
    /// Reads it once the lab is at rest on these terms, or at their deadline.
    Task<> take(engine::LiveLab& lab, engine::RestTerms terms, engine::Progress& progress, Stop stop);

    /// The sessions, adjacencies, addresses and ports.
    const net::LabState& state() const { return state_; }
    const diff::Snapshot& snapshot() const { return snapshot_; }

    /// Whether the lab was in this state, and at rest, when it was last read in full.
    bool is_current() const { return is_current_; }

    /// Waits until the lab is at rest in this state again, and takes that reading for the state from then on.
    /// Gives what is still different at the deadline.
    Task<Strings> await_return(engine::LiveLab& lab, engine::RestTerms terms, engine::Progress& progress,
                               Stop stop);

    /// The same, but it looks no further if the sessions, the adjacencies and the kernels' tables are back.
    /// That takes a fraction of the commands.
    Task<Strings> await_forwarding(engine::LiveLab& lab, engine::RestTerms terms, engine::Progress& progress,
                                   Stop stop);

private:
    Task<> read(engine::LiveLab& lab, engine::Rest rest, const Strings& excluded);
    Task<engine::Rest> await_neighbors(engine::LiveLab& lab, engine::RestTerms terms,
                                       engine::Progress& progress, Stop stop) const;
    Task<Strings> revive_sessions(engine::LiveLab& lab, const net::LabState& now,
                                  bool all_that_are_down) const;

    net::LabState state_;
    diff::Snapshot snapshot_;
    bool is_current_ = false;
};

/// What the nodes whose kernel tables the snapshot has now have in them.
Task<engine::Reading> read_kernel_tables(engine::LiveLab& lab, const diff::Snapshot& snapshot);

/// Ends a session, and makes it try again now. Does nothing on a router that can only be read.
Task<> reset_session(engine::LiveLab& lab, const std::string& node, const net::Session& session);

} // namespace netdryrun::workflow
