#pragma once

#include "netdryrun/platform/table.hpp"
#include "support/captures.hpp"
#include "support/recorded.hpp"

namespace netdryrun::test {

/// What a claim about a platform rests on, as docs/platforms.md has it.
namespace basis {
inline constexpr auto live = "live", captures = "captures", model = "model", partly = "captures, model",
                      frr = "as FRR", kernel = "as Linux";
}

/// A healthy router of one platform, for the tests that hold for all of them.
struct Specimen {
    std::string title, chosen_for;
    std::string node;                            ///< Its keys in a topology.
    std::string basis;                           ///< For all that it can do, but for the exceptions.
    std::map<std::string, std::string> excepted; ///< By the beginning of a row's title.

    bool needs_captures = true;
    std::function<Device()> device;           ///< It has no VRF `nope`, and refuses what it does not know.
    std::function<platform::Reply()> booting; ///< What its command line says while it starts.
    std::string neighbor;                     ///< It is established, and has sent something.
    std::string learned, unknown;             ///< A prefix from BGP, and one that it has never accepted.
    std::string adjacent;                     ///< An interface with an OSPF neighbor, if it has one.
    bool says_none_with_empty_object = false;
};

inline Specimen frr_specimen(std::string title, std::string chosen_for, std::string node, std::string basis,
                             std::map<std::string, std::string> excepted = {}) {
    const auto device = [] {
        return [recorded = recording("10.3")](const std::string& command) {
            if (contains(command, "vrf nope"))
                return contains(command, "show bgp") ? prints("{}\n") : prints("% VRF nope not found\n", 1);
            return recorded.contains(command) ? prints(recorded.at(command))
                                              : prints("% Unknown command\n", 1);
        };
    };
    return {.title = std::move(title),
            .chosen_for = std::move(chosen_for),
            .node = std::move(node),
            .basis = std::move(basis),
            .excepted = std::move(excepted),
            .needs_captures = false,
            .device = device,
            .booting = [] { return prints("", 1, "Exiting: failed to connect to any daemons.\n"); },
            .neighbor = "10.0.1.2",
            .learned = "203.0.113.0/24",
            .unknown = "0.0.0.0/0",
            .says_none_with_empty_object = true};
}

// The commands that hand their output over as it arrives are wrapped in a shell.
inline Device bird_device() {
    return [recorded = bird_recording()](const std::string& command) {
        for (const auto& [plain, output] : recorded)
            if (command == shell_line({"sh", "-c", plain + " 2>&1; echo status $?"}))
                return prints(output + "status 0\n");
        return recorded.contains(command) ? prints(recorded.at(command)) : prints("syntax error\n", 1);
    };
}

/// By the name of the driver, in the order of the table's columns.
inline const std::vector<std::pair<std::string, Specimen>>& specimens() {
    static const std::vector<std::pair<std::string, Specimen>> all{
        {"frr",
         frr_specimen("FRR", "`kind: frr`, an image with `frr` in its name, or FRR's files or processes",
                      "kind: frr", basis::live)},
        {"bird",
         {.title = "[BIRD](bird.md)",
          .chosen_for = "An image with `bird` in its name, or BIRD's file or process",
          .node = "kind: linux, image: bird",
          .basis = basis::live,
          .excepted = {{"`ping`: `size`", basis::kernel},
                       {"`path`", basis::kernel},
                       {"`connect`", basis::kernel},
                       {"`command`", basis::kernel}},
          .needs_captures = false,
          .device = bird_device,
          .booting = [] { return prints("", 1, "Unable to connect to server control socket\n"); },
          .neighbor = "10.0.2.2",
          .learned = "172.16.2.0/24",
          .unknown = "172.16.99.0/24"}},
        {"eos",
         {.title = "EOS",
          .chosen_for = "`ceos`, `arista_ceos`",
          .node = "kind: arista_ceos",
          .basis = basis::captures,
          .excepted = {{"`adjacency`: IS-IS", basis::partly},
                       {"`compare`", basis::partly},
                       {"`record`", basis::partly},
                       {"`bgp_advertised`", basis::model},
                       {"`adjacency`: OSPFv3", basis::model},
                       {"`adjacency`: by", basis::model},
                       {"`command`", basis::kernel},
                       {"Scenarios: links", basis::kernel}},
          .device = [] { return scripted(eos_router()); },
          .booting = [] { return prints("", 1, "Cannot connect to ConfigAgent\n"); },
          .neighbor = "10.0.200.2",
          .learned = "192.168.20.0/24",
          .unknown = "192.168.20.0/25",
          .adjacent = "Ethernet1"}},
        {"junos",
         {.title = "Junos",
          .chosen_for = "`crpd`, `juniper_crpd`",
          .node = "kind: juniper_crpd",
          .basis = basis::captures,
          .excepted = {{"`route`: next hops", basis::partly},
                       {"`compare`: sessions", basis::partly},
                       {"`record`", basis::partly},
                       {"`bgp_advertised`", basis::model},
                       {"`adjacency`: OSPFv3", basis::model},
                       {"`adjacency`: IS-IS", basis::model},
                       {"`adjacency`: by", basis::model},
                       {"`ping`", basis::kernel},
                       {"`path`", basis::kernel},
                       {"`connect`", basis::kernel},
                       {"`command`", basis::kernel},
                       {"`compare`: kernel", basis::kernel},
                       {"Scenarios: links", basis::kernel}},
          .device = [] { return scripted(junos_router()); },
          .booting = [] { return captured("junos/error_booting.txt"); },
          .neighbor = "10.0.12.0",
          .learned = "10.51.0.0/24",
          .unknown = "10.30.0.0/24",
          .adjacent = "xe-0/0/0.0"}},
        {"srlinux",
         {.title = "SR Linux",
          .chosen_for = "`nokia_srlinux`, `srl`",
          .node = "kind: nokia_srlinux",
          .basis = basis::captures,
          .excepted = {{"`route`: next hops", basis::model},
                       {"`adjacency`", basis::model},
                       {"`compare`", basis::partly},
                       {"`record`", basis::partly},
                       {"`command`", basis::kernel},
                       {"Scenarios: links", basis::kernel}},
          .device = [] { return scripted(srlinux_router()); },
          .booting = [] { return captured("srlinux/error_no_schema.stderr"); },
          .neighbor = "10.0.100.2",
          .learned = "192.168.20.0/24",
          .unknown = "10.99.0.0/24",
          .says_none_with_empty_object = true}},
        {"sonic", frr_specimen("SONiC", "`sonic-vs`", "kind: sonic-vs", basis::frr)},
        {"vyos", frr_specimen("VyOS", "`vyosnetworks_vyos`", "kind: vyosnetworks_vyos", basis::frr,
                              {{"Boot errors", basis::model}})},
        {"cumulus", frr_specimen("Cumulus", "`cvx`, `cumulus_cvx`", "kind: cumulus_cvx", basis::frr)}};
    return all;
}

} // namespace netdryrun::test
