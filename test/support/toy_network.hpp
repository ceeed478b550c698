#pragma once

#include "netdryrun/platform/linux/linux.hpp"
#include "support/device.hpp"

namespace netdryrun::test {

/// Two routers, r1 (10.0.0.1) and r2 (10.0.0.2), whose state is a function of time in seconds.
struct Network {
    template <class Value>
    using Over = std::function<Value(double)>;

    Over<bool> session_up = [](double) { return true; };
    Over<bool> end_of_rib = [](double) { return true; };
    Over<int> accepted = [](double) { return 2; };
    Over<bool> has_route = [](double) { return true; }; ///< 10.1.0.0/24
    Over<bool> leaks = [](double) { return false; };    ///< Any other prefix.
    Over<bool> answers = [](double) { return true; };
    Over<bool> r2_answers = [](double) { return true; };
    Over<int> daemon_pid = [](double) { return 20; };
    int advertisement_interval = 0;
    /// Has the last word on a router's activity.
    std::function<void(const std::string& node, double, net::NodeState&)> amend;

    platform::Reply answer(const std::string& node, const std::string& command, double time) const {
        if (contains(command, "/stat"))
            return prints(
                fmt::format("{} (toyd) S 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 77\nend\n", daemon_pid(time)));
        if (contains(command, "ip -o addr"))
            return prints(fmt::format("2: eth1    inet 10.0.0.{}/24 scope global eth1\n", node.back()));
        if (command == "ip -o link")
            return prints("2: eth1@if2: <UP,LOWER_UP> mtu 9500 link-netnsid 0\n");
        if (!command.starts_with("toy "))
            throw std::logic_error("the toy router has no command " + command);
        return prints(answers(time) && (node != "r2" || r2_answers(time)) ? "ok" : "toyd is not running");
    }
};

/// The toy routers' commands only show whether, and when, they answer. Their state comes from the network.
class ToyReader : public platform::linux_host::Reader {
public:
    using Reader::Reader;
    using Reader::operator();

    static inline const Network* network = nullptr;

    bool operator()(const net::SessionQuery& /*query*/) { return read_session("session") != nullptr; }
    bool operator()(const net::PrefixCountQuery& query) { return (*this)(query.session); }

    bool operator()(const net::ActivityQuery& /*query*/) {
        const auto* reply = read_session("activity");
        if (!reply)
            return false;
        const double time = reply->taken.count();
        state_.has_all_sessions = true;
        state_.table_version = fmt::format("{} {}", network->has_route(time), network->leaks(time));
        if (network->amend)
            network->amend(reply->node, time, state_);
        return true;
    }

    bool operator()(const net::RouteQuery& query) {
        const auto* reply = ask("route " + query.prefix.str());
        if (reply &&
            (query.prefix.str() == "10.1.0.0/24" ? network->has_route : network->leaks)(reply->taken.count()))
            state_.vrfs[query.vrf][query.prefix].routes = {{"bgp"}};
        return reply != nullptr;
    }

    bool operator()(const net::BgpLeniencyQuery& /*query*/) {
        state_.bgp_leniency.emplace();
        return true;
    }

private:
    const platform::Reply* ask(const std::string& what) {
        static const platform::Cli cli{};
        const auto* reply = dialogue_.ask({.argv = {"toy", what}, .cli = &cli});
        if (reply && reply->output != "ok")
            throw platform::Unready("{}", reply->complaint());
        return reply;
    }

    const platform::Reply* read_session(const std::string& what) {
        const auto* reply = ask(what);
        if (!reply)
            return nullptr;
        const double time = reply->taken.count();
        const std::string neighbor = reply->node == "r1" ? "10.0.0.2" : "10.0.0.1";
        const auto count = static_cast<std::uint64_t>(network->accepted(time));
        state_.sessions = {{.vrf = "default",
                            .neighbor = neighbor,
                            .remote_address = net::Address::parse(neighbor),
                            .state = network->session_up(time) ? "established" : "active",
                            .advertisement_delay = Seconds(network->advertisement_interval),
                            .families = {{"ipv4-unicast",
                                          {.negotiated = true,
                                           .awaits_end_of_rib = !network->end_of_rib(time),
                                           .accepted = count,
                                           .prefixes = count}}}}};
        return reply;
    }
};

class ToyPlatform final : public platform::PlatformReadBy<ToyReader> {
public:
    std::string_view name() const override { return "toy"; }
    bool is_named_by(const Node& /*node*/) const override { return false; }
    bool is_daemon(std::string_view process) const override { return process == "toyd"; }
};

} // namespace netdryrun::test
