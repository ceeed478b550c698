#include "netdryrun/platform/frr/reader.hpp"

#include "netdryrun/platform/frr/igp.hpp"
#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/tables.hpp"

namespace netdryrun::platform::frr {

bool Reader::operator()(const net::ActivityQuery& /*query*/) {
    const auto* sessions = runs_bgp() ? dialogue_.ask(all_sessions_command()) : nullptr;
    const auto* forwarding = show("zebra dplane");
    if (!read_igp(dialogue_, state_) || !forwarding)
        return false;
    if (sessions)
        state_.sessions = parse::sessions_of_all_vrfs(Json::of(*sessions));
    state_.has_all_sessions = true;
    for (const auto line : lines(forwarding->output))
        if (line.starts_with("Route updates:"))
            state_.table_version = line;
    if (state_.table_version.empty())
        throw Unready("{}", forwarding->complaint());
    return true;
}

bool Reader::operator()(const net::TablesQuery& /*query*/) {
    return read_tables(dialogue_, state_);
}

bool Reader::operator()(const net::SoftwareQuery& /*query*/) {
    const auto* reply = show("version");
    if (!reply)
        return false;
    const auto parts = words(reply->output);
    if (parts.size() < 2 || parts[0] != "FRRouting")
        throw Unready("{}", reply->complaint());
    state_.software = "FRR " + one_line(parts[1]);
    return true;
}

} // namespace netdryrun::platform::frr
