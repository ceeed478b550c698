#include "netdryrun/platform/frr/tables.hpp"
#include "netdryrun/workflow/scenario/fault.hpp"

#include <span>

namespace netdryrun::engine {
namespace {

constexpr std::size_t routes_per_command = 1000;

/// The router gets a kernel blackhole route and a `network` statement for each prefix. Like a real hijacker,
/// it then draws the traffic and drops it. Static routes would do too, but FRR adds thousands slowly.
class RouteInjection final : public Fault {
public:
    RouteInjection(Site& site, const check::Injection& injection, std::size_t number)
        : site_(site), injection_(injection),
          route_map_(injection.as_path.empty() ? "" : fmt::format("NETDRYRUN-INJECTED-{}", number)) {}

    Task<> apply(const LabState& /*before*/) override {
        const auto config = co_await site_.command(
            injection_.node, platform::Command::vtysh("show running-config bgpd"), Stop());
        read_instance(config);
        if (!route_map_.empty()) {
            has_route_map_ = true;
            const Strings define{"route-map " + route_map_ + " permit 10",
                                 "set as-path prepend " + injection_.as_path};
            co_await configure(define);
        }
        while (begun_ < injection_.prefixes.size()) {
            const auto part = part_at(begun_);
            begun_ += part.size();
            co_await site_.command(injection_.node, blackholes("add", part), Stop());
            co_await configure(networks("", part));
        }
    }

    Task<Strings> unproven(const LabState& before, const LabState& now) override {
        std::set<net::Prefix> unsent(injection_.prefixes.begin(), injection_.prefixes.end());
        const auto own = before.bgp.sessions.find(injection_.node);
        if (own == before.bgp.sessions.end())
            throw Error("the sessions of {} could not be read", injection_.node);
        for (const auto& earlier : own->second) {
            const auto* session = now.find(injection_.node, earlier);
            if (!session || !earlier.established() || earlier.vrf != net::default_vrf)
                continue;
            // A neighbor that hangs up over its prefix limit has had the routes.
            if (session->reset_by_prefix_limit && session->drops > earlier.drops)
                unsent.clear();
            if (unsent.empty() || !session->established())
                continue;
            const std::function step = [&](platform::Dialogue& dialogue) {
                return platform::read_frr_advertised(*session, dialogue);
            };
            const auto reading = co_await site_.sampler.converse(injection_.node, step);
            std::erase_if(unsent, [&](const net::Prefix& prefix) {
                return reading.answer && reading.answer->contains(prefix);
            });
        }
        Strings awaited;
        if (!unsent.empty())
            awaited.push_back(fmt::format("{} has sent {} of the injected routes to no peer, such as {}",
                                          injection_.node, unsent.size(), unsent.begin()->str()));
        co_return awaited;
    }

    Task<> undo() override {
        runtime::Commands steps;
        for (std::size_t at = 0; at < begun_; at += routes_per_command) {
            steps.push_back(platform::frr_configuration(networks("no ", part_at(at))));
            steps.push_back(blackholes("del", part_at(at)));
        }
        if (has_route_map_)
            steps.push_back(platform::frr_configuration({"no route-map " + route_map_}));
        // One that fails, perhaps as there was nothing to undo, must not keep the rest from running.
        std::string trouble;
        for (const auto& step : steps) {
            try {
                co_await site_.command(injection_.node, step, Stop());
            } catch (const Error& error) {
                trouble = error.what();
            }
        }
        if (!trouble.empty())
            throw Error("{}", trouble);
    }

private:
    using Part = std::span<const net::Prefix>;

    Part part_at(std::size_t first) const {
        return Part(injection_.prefixes)
            .subspan(first, std::min(routes_per_command, injection_.prefixes.size() - first));
    }

    void read_instance(std::string_view config) {
        bool is_inside = false;
        for (const auto line : lines(config)) {
            const auto parts = words(line);
            if (!line.starts_with(' ')) {
                is_inside =
                    line.starts_with("router bgp ") && !contains(line, " vrf ") && !contains(line, " view ");
                instance_ = is_inside ? line : instance_;
            } else if (is_inside && parts.size() > 1 && parts[0] == "network") {
                if (const auto prefix = net::Prefix::parse(parts[1]);
                    prefix && std::ranges::binary_search(injection_.prefixes, *prefix))
                    throw Error("{} already originates {}", injection_.node, prefix->str());
            }
        }
        if (instance_.empty())
            throw Error("{} has no BGP instance in the default VRF", injection_.node);
    }

    // The odd metric sets them apart from any route that the node has.
    static platform::Command blackholes(std::string_view verb, Part part) {
        std::string script = "ip -force -batch - <<END\n";
        for (const auto& prefix : part)
            script += fmt::format("route {} blackhole {} metric 7\n", verb, prefix.str());
        return platform::Command::shell(script + "END");
    }

    Strings networks(std::string_view negation, Part part) const {
        Strings statements{instance_};
        for (std::size_t i = 0; i < part.size(); ++i) {
            if (i == 0 || part[i].is_v6() != part[i - 1].is_v6())
                statements.push_back(
                    fmt::format("address-family {} unicast", part[i].is_v6() ? "ipv6" : "ipv4"));
            statements.push_back(fmt::format("{}network {}{}", negation, part[i].str(),
                                             route_map_.empty() ? "" : " route-map " + route_map_));
        }
        return statements;
    }

    Task<> configure(Strings statements) {
        const auto command = platform::frr_configuration(statements);
        co_await site_.command(injection_.node, command, Stop());
    }

    Site& site_;
    const check::Injection& injection_;
    std::string route_map_, instance_;
    bool has_route_map_ = false;
    std::size_t begun_ = 0;
};

} // namespace

std::unique_ptr<Fault> make_route_injection(Site& site, const check::Injection& injection,
                                            std::size_t number) {
    return std::make_unique<RouteInjection>(site, injection, number);
}

} // namespace netdryrun::engine
