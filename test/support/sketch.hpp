#pragma once

#include "netdryrun/explain/explain.hpp"
#include "netdryrun/platform/frr/configuration.hpp"
#include "support/files.hpp"

#include <boost/test/unit_test.hpp>

namespace netdryrun::test {

inline net::Configuration configuration_of(std::string_view text, const std::string& file = "") {
    net::Configuration config;
    platform::frr::read_configuration(platform::frr::parse_statements(text), file, config);
    return config;
}

/// A row of routers whose state is written by hand. Router N is rN in AS 6500N. It has 10.0.NM.N/24 on
/// eth2, which leads to router M, the next one, on its eth1. Their sessions are up, and no router has a
/// route.
class Sketch {
public:
    explicit Sketch(int routers) {
        std::string nodes, links;
        for (int n = 1; n <= routers; ++n) {
            nodes += fmt::format("    r{}: {{kind: linux, image: frrouting/frr}}\n", n);
            configs_[n] = fmt::format("router bgp 6500{}\n no bgp ebgp-requires-policy\n", n);
        }
        for (int n = 1; n < routers; ++n) {
            links += fmt::format("    - endpoints: [r{}:eth2, r{}:eth1]\n", n, n + 1);
            add_end(n, n + 1, "eth2");
            add_end(n + 1, n, "eth1");
        }
        folder_.write("lab.yml",
                      fmt::format("name: sketch\ntopology:\n  nodes:\n{}  links:\n{}", nodes, links));
    }

    net::NodeState& router(int n) { return state_.nodes[name(n)]; }
    void make_unreadable(int n) { state_.unreadable[name(n)] = "it timed out"; }

    /// Adds lines to the end of the router's configuration.
    void configure(int n, const std::string& text) { configs_[n] += text + '\n'; }
    void configure_bgp(int n, const std::string& text) {
        configure(n, fmt::format("router bgp 6500{}\n no bgp ebgp-requires-policy\n {}", n, text));
    }

    void take_down(int n, int m) {
        for (const auto& [own, peer] : {std::pair(n, m), std::pair(m, n)})
            std::ranges::find(router(own).sessions, address(peer, own), &net::Session::neighbor)->state =
                "active";
    }

    /// Router 1 originates the prefix, and it gets as far as router `last`, which may also send it on.
    void announce(const std::string& prefix, int last, bool is_sent_on,
                  const std::set<std::string>& communities = {}) {
        configure_bgp(1, "network " + prefix);
        std::string as_path;
        for (int n = 1; n <= last; ++n) {
            auto& known = router(n).vrfs["default"][*net::Prefix::parse(prefix)];
            known.paths = {{.from = n == 1 ? "" : address(n - 1, n),
                            .best = true,
                            .as_path = as_path,
                            .communities = n == 1 ? std::set<std::string>() : communities}};
            known.routes = {{n == 1 ? "static" : "bgp"}};
            as_path = std::string(trim(fmt::format("6500{} {}", n, as_path)));
            if (n < last || is_sent_on)
                router(n).recipients.insert(address(n + 1, n));
        }
    }

    /// Explains the first check, given that the others have failed too.
    explain::Explanation why(const Strings& checks) {
        const auto file = folder_.with_checks(checks);
        explain::Survey::Written written;
        for (const auto& [n, text] : configs_) {
            router(n).configuration = configuration_of(text);
            written[name(n)] = configuration_of(text, name(n) + ".conf");
        }
        const explain::Survey survey(file.lab.topology, state_, written);
        std::vector<explain::Witness> witnesses;
        for (const auto& check : file.checks)
            witnesses.push_back({&check, false});
        explain::Inquiry inquiry(survey, witnesses);
        for (;;) {
            if (const auto explanation = explain::explain(inquiry, file.checks.front()))
                return *explanation;
            const auto open = inquiry.take_open_questions();
            BOOST_REQUIRE(!open.empty());
            for (auto* lookup : open) {
                lookup->state.nodes = {{lookup->question.node, state_.of(lookup->question.node)}};
                lookup->is_answered = true;
            }
        }
    }

    /// "r2: ip prefix-list …": the router that is blamed, and the line of its file.
    std::string culprit(const Strings& checks) {
        const auto cause = why(checks).cause;
        if (cause.line.line == 0)
            return cause.node;
        const auto& text = configs_.at(std::stoi(cause.line.file.substr(1)));
        return fmt::format("{}: {}", cause.node,
                           trim(split(text, '\n').at(static_cast<std::size_t>(cause.line.line - 1))));
    }

private:
    static std::string name(int n) { return fmt::format("r{}", n); }
    static std::string address(int own, int peer) {
        return fmt::format("10.0.{}{}.{}", std::min(own, peer), std::max(own, peer), own);
    }

    void add_end(int own, int peer, const std::string& interface) {
        const auto local = *net::Address::parse(address(own, peer));
        router(own).interfaces.push_back({interface, {{local, net::Prefix(local, 24)}}});
        router(own).ports[interface].has_carrier = true;
        router(own).kernel.devices[interface] = {.is_enabled = true, .mtu = 1500};
        router(own).sessions.push_back({.vrf = "default",
                                        .neighbor = address(peer, own),
                                        .remote_address = net::Address::parse(address(peer, own)),
                                        .local_address = local,
                                        .state = "established",
                                        .families = {{"ipv4-unicast", {.negotiated = true}}}});
        configure(own, fmt::format(" neighbor {} remote-as 6500{}", address(peer, own), peer));
    }

    LabFolder folder_;
    std::map<int, std::string> configs_;
    net::LabState state_;
};

} // namespace netdryrun::test
