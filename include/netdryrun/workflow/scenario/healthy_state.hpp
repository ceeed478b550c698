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

    /// Waits until the lab is at rest in this state again. Gives what is still different at the deadline.
    Task<Strings> await_return(engine::LiveLab& lab, engine::RestTerms terms, engine::Progress& progress,
                               Stop stop) const;

    /// The same, but it looks no further if the sessions, the adjacencies and the kernels' tables are back.
    /// That takes a fraction of the commands.
    Task<Strings> await_forwarding(engine::LiveLab& lab, engine::RestTerms terms, engine::Progress& progress,
                                   Stop stop) const;

private:
    Task<engine::Rest> await_neighbors(engine::LiveLab& lab, engine::RestTerms terms,
                                       engine::Progress& progress, Stop stop) const;
    Task<Strings> revive_sessions(engine::LiveLab& lab, const net::LabState& now,
                                  bool all_that_are_down) const;

    net::LabState state_;
    diff::Snapshot snapshot_;
};

/// What the nodes whose kernel tables the snapshot has now have in them.
Task<engine::Reading> read_kernel_tables(engine::LiveLab& lab, const diff::Snapshot& snapshot);

/// Ends a session, and makes it try again now. Does nothing on a router that can only be read.
Task<> reset_session(engine::LiveLab& lab, const std::string& node, const net::Session& session);

} // namespace netdryrun::workflow
