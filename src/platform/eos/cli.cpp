#include "netdryrun/platform/eos/cli.hpp"

#include <map>

namespace netdryrun::platform::eos {
namespace {

// They come with an exit status of 1, which Json would not look past.
std::string errors_in(const Reply& reply) {
    if (!trim(reply.output).starts_with('{') || !contains(reply.output, "\"errors\""))
        return "";
    const Reply printed{{.output = reply.output}};
    Strings errors;
    for (const auto error : Json::of(printed)["errors"].items())
        errors.push_back(error.text());
    return one_line(join(errors));
}

} // namespace

Command cli(std::string lines) {
    return {{"Cli", "-p", "15", "-c", std::move(lines)}};
}

Command show_command(std::string_view what) {
    return cli(fmt::format("show {} | json", what));
}

Json document(const Reply& reply) {
    if (reply.status == 0 && !Json::of(reply)["errors"])
        return Json::of(reply);
    const auto errors = errors_in(reply);
    throw Unready("{}", errors.empty() ? reply.complaint() : errors);
}

std::vector<std::pair<std::string, Json>> vrf_parts(const Reply& reply) {
    auto parts = document(reply).at("vrfs").members();
    // Their names go into later commands.
    for (const auto& [vrf, part] : parts)
        if (!is_plain_name(vrf, "-_.:"))
            not_understood("a VRF is named " + vrf);
    return parts;
}

Json vrf_part(const Reply& reply, const std::string& vrf) {
    const auto part = document(reply).at("vrfs")[vrf];
    if (!part)
        throw Unready("the answer says nothing about VRF {}", vrf);
    return part;
}

bool says_bgp_is_inactive(const Reply& reply) {
    return errors_in(reply) == "BGP inactive";
}

std::string full_name(std::string_view interface) {
    static const std::map<std::string, std::string> kinds{
        {"et", "Ethernet"}, {"eth", "Ethernet"}, {"ethernet", "Ethernet"}, {"po", "Port-Channel"},
        {"vl", "Vlan"},     {"lo", "Loopback"},  {"tu", "Tunnel"},         {"ma", "Management"}};
    const auto number = interface.find_first_of("0123456789");
    const auto kind = kinds.find(lower(interface.substr(0, number)));
    if (number == std::string_view::npos || kind == kinds.end())
        return std::string(interface);
    return kind->second + replace_all(interface.substr(number), "_", "/");
}

} // namespace netdryrun::platform::eos
