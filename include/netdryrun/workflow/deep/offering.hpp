#pragma once

#include "netdryrun/diff/spread.hpp"
#include "netdryrun/workflow/deep/trial.hpp"

/// Makes a router of a live lab offer routes. Meanwhile it announces nothing else.
namespace netdryrun::workflow {

/// Fills in how far the routes get. Prefix limits that they would trip are lifted, so that policy alone
/// decides.
Task<> offer_routes(TestBed& bed, const diff::Exchanges& exchanges, const diff::Offer& offer,
                    diff::Spread& spread);

/// Fills in how many of them the far end takes, unless it ends the session.
Task<> offer_flood(TestBed& bed, const diff::Exchanges& exchanges, const diff::Exchange& exchange,
                   const diff::OfferedRoutes& routes, std::optional<std::uint64_t>& taken);

} // namespace netdryrun::workflow
