#include "netdryrun/diff/subject.hpp"

#include "netdryrun/input/fields.hpp"

namespace netdryrun::diff {
namespace {

std::string as_words(const std::string& text) {
    return fmt::format("{}", fmt::join(words(text), " "));
}

} // namespace

std::span<const Subject> subjects() {
    static const Subject::Field offered_route{
        "route", nullptr, {"default", "bogon", "too_long", "stranger", "own", "tagged", "flood"}};
    static const std::vector<Subject> all{
        {Aspect::session,
         "session",
         {{"neighbor", input::as_neighbor}},
         {"up", "down", "added", "removed", "changed"},
         "the session to {neighbor}{vrf} {goes} on {nodes}"},
        {Aspect::adjacency,
         "adjacency",
         {{"protocol", nullptr, {"ospf", "ospf6", "isis"}}, {"interface"}},
         {"up", "down", "stuck"},
         "the {protocol} adjacency over {interface} {goes} on {nodes}"},
        {Aspect::safeguard,
         "safeguard",
         {{"kind",
           nullptr,
           {"prefix_limit", "sent_prefix_limit", "bfd", "password", "ttl_security", "ospf_bfd",
            "ospf_password", "ospf6_bfd", "ospf6_password", "isis_bfd", "isis_password"}},
          {"of", input::as_neighbor}},
         {"removed", "added", "changed"},
         "the {kind} of {of}{vrf} {goes} on {nodes}"},
        {Aspect::bfd,
         "bfd",
         {{"peer", input::as_neighbor}},
         {"down", "up"},
         "BFD to {peer} {goes} on {nodes}"},
        {Aspect::rule,
         "rule",
         {{"family", nullptr, {"ipv4", "ipv6"}}, {"text", as_words}},
         {"added", "removed", "moved"},
         "the {family} rule '{text}' {goes} on {nodes}"},
        {Aspect::vni,
         "vni",
         {{"id"}},
         {"up", "down", "added", "removed", "changed"},
         "VNI {id} {goes} on {nodes}"},
        {Aspect::evpn_route,
         "evpn_route",
         {{"name", as_words}, {"vtep", input::as_address}},
         {"added", "removed", "changed"},
         "the EVPN route '{name}' of {vtep} {goes} on {nodes}"},
        {Aspect::traffic,
         "traffic",
         {},
         {"lost", "limited", "filtered", "delivered"},
         "traffic to {prefix} {goes} from {nodes}",
         "to"},
        {Aspect::failure,
         "failure",
         {{"of"}},
         {"lost", "limited", "filtered", "looping"},
         "if {of} fails, traffic to {prefix} {goes} from {nodes}",
         "to"},
        {Aspect::offer,
         "offer",
         {{"from"}, offered_route},
         {"accepted", "refused"},
         "if {from} offers {route} routes, they are now {way} by {nodes}"},
        {Aspect::leak,
         "leak",
         {{"from"}, offered_route, {"to"}},
         {"passed_on"},
         "if {from} offers {route} routes, they are now passed on to {to} by {nodes}"}};
    return all;
}

const Subject* subject_of(Aspect aspect) {
    const auto all = subjects();
    const auto found = std::ranges::find(all, aspect, &Subject::aspect);
    return found == all.end() ? nullptr : &*found;
}

std::string_view name_of(Aspect aspect) {
    switch (aspect) {
    case Aspect::appears:
        return "appears";
    case Aspect::disappears:
        return "disappears";
    case Aspect::best_path:
        return "best_path";
    case Aspect::other_paths:
        return "other_paths";
    case Aspect::route:
        return "route";
    case Aspect::loop:
        return "loop";
    default:
        return subject_of(aspect)->key;
    }
}

} // namespace netdryrun::diff
