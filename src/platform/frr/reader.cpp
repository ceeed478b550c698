#include "netdryrun/platform/frr/reader.hpp"

#include "netdryrun/platform/frr/parse.hpp"
#include "netdryrun/platform/frr/tables.hpp"

namespace netdryrun::platform::frr {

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
