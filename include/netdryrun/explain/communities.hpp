#pragma once

#include "netdryrun/explain/way.hpp"

/// A filter that goes by communities may be right, and the router that tags the route wrong.
namespace netdryrun::explain {

using Communities = std::set<std::string>;

/// The last line on the way that sets one of them, or null.
const Change* who_tags(const Way& way, const Communities& communities);

/// Where one of them was on the route and went missing.
std::optional<Cause> who_untags(const Way& way, const Communities& communities);

/// For communities that are wanted at the end of the way.
Cause why_untagged(const Inquiry& inquiry, const Way& way, const Communities& communities);

/// Decides between a filter on the way, which `filter` blames for its ruling, and whoever
/// gave the route the communities that it went by. It is `filter` if the ruling went by none.
Cause filter_or_tagger(const Inquiry& inquiry, const Way& whole, const Cause& filter, const Ruling& ruling);

/// 1 if other routers have a policy of this name and it is the same there, -1 if it is not, 0 if there is
/// none.
int likeness_to_namesakes(const Survey& survey, const std::string& node, const net::PolicyName& name);

} // namespace netdryrun::explain
