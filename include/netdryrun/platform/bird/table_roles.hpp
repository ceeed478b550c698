#pragma once

#include "netdryrun/platform/bird/protocols.hpp"

namespace netdryrun::platform::bird {

/// What each of a router's tables of one address family is for. BIRD can have any number, joined by pipes.
///
/// The main table is the one that the router goes by. A session's own table is one that only that session
/// uses, and whose pipes lead to shared tables. It holds what was received, and what the pipes let out of
/// it counts as accepted. All other tables are shared.
class TableRoles {
public:
    TableRoles(const Protocols& protocols, bool is_v6);

    /// Empty if no protocol uses the family.
    const std::string& main() const { return main_; }
    /// The main one among them.
    const std::set<std::string>& shared() const { return shared_; }
    bool is_sessions_own(const std::string& table) const { return sessions_own_.contains(table); }
    bool is_in_vrf(const std::string& table) const { return in_vrfs_.contains(table); }
    /// Whether any route of the main table may go to the kernel.
    bool feeds_kernel() const { return feeds_kernel_; }

private:
    std::string main_;
    std::set<std::string> shared_, sessions_own_, in_vrfs_;
    bool feeds_kernel_ = false;
};

} // namespace netdryrun::platform::bird
