#include "netdryrun/workflow/scenario/aftermath.hpp"
#include "netdryrun/workflow/scenario/fault.hpp"

namespace netdryrun::workflow {
namespace {

// Taking an interface down flushes its IPv6 addresses and its routes. The kernel and the router put back
// their own; these commands put back what `exec` lines or the user added.
std::vector<Strings> commands_to_restore(const std::string& interface, std::string_view listing) {
    std::vector<Strings> addresses, direct_routes, other_routes;
    std::string family = "-4";
    // The next hops of a multipath route have lines of their own. Such a route outlives one of its links.
    for (const auto line : lines(listing)) {
        auto parts = words(line);
        const auto device = std::ranges::find(parts, "dev");
        if (line == "-6") {
            family = line;
        } else if (parts.size() > 3 && parts[2] == "inet6") {
            if (!contains(line, "dynamic") && !(parts[3].starts_with("fe80") && contains(parts[3], "ff:fe")))
                addresses.push_back({"ip", "-6", "addr", "add", std::string(parts[3]), "dev", interface});
        } else if (parts.end() - device > 1 && parts[0] != "nexthop" && device[1] == interface &&
                   (!contains(line, "proto ") ||
                    (contains(line, "proto static") && !contains(line, "metric 20")))) {
            Strings command{"ip", family, "route", "add"};
            command.insert(command.end(), parts.begin(), parts.end());
            (contains(line, " via ") ? other_routes : direct_routes).push_back(std::move(command));
        }
    }
    addresses.insert(addresses.end(), direct_routes.begin(), direct_routes.end());
    addresses.insert(addresses.end(), other_routes.begin(), other_routes.end());
    return addresses;
}

class LinkFailure final : public Fault {
public:
    LinkFailure(engine::LiveLab& lab, const std::vector<topology::Endpoint>& cuts) : lab_(lab), cuts_(cuts) {}

    Task<> apply(const net::LabState& before) override {
        for (const auto& end : cuts_) {
            if (!or_empty(before.of(end.node).ports, end.interface).has_carrier)
                throw Error("{} is not up to begin with", end.str());
            auto restore = co_await extras_on(end);
            taken_down_.emplace_back(&end, std::move(restore));
            const platform::Command down{{"ip", "link", "set", "dev", end.interface, "down"}};
            co_await lab_.execute(end.node, down, Stop());
        }
    }

    Task<Strings> unproven(const net::LabState& before, const net::LabState& now) override {
        co_return survivors_of_cut(lab_.topology(), cuts_, before, now);
    }

    Task<> undo() override {
        const auto bring_up = [this](const auto& entry) { return restore(*entry.first, entry.second); };
        co_await process::for_each(taken_down_, bring_up);
    }

private:
    Task<std::vector<Strings>> extras_on(const topology::Endpoint& end) {
        const auto list =
            platform::Command::shell(shell_line({"ip", "-o", "addr", "show", "dev", end.interface}) +
                                     " && ip route show table all && echo -6 && ip -6 route show table all");
        const auto listing = co_await lab_.execute(end.node, list, Stop());
        co_return commands_to_restore(end.interface, listing);
    }

    Task<> restore(const topology::Endpoint& end, const std::vector<Strings>& extras) {
        // The router may be quicker with some of them, so the result counts and not each status.
        auto script = shell_line({"ip", "link", "set", "dev", end.interface, "up"}) + " || exit\n";
        for (const auto& command : extras)
            script += shell_line(command) + "\n";
        const auto up = platform::Command::shell(script + "true");
        co_await lab_.execute(end.node, up, Stop());
        auto present = co_await extras_on(end);
        for (auto& command : present)
            std::erase(command, "linkdown");
        for (const auto& command : extras)
            if (!is_in(command, present))
                throw Error("{}: '{}' did not work", end.node, shell_line(command));
    }

    engine::LiveLab& lab_;
    const std::vector<topology::Endpoint>& cuts_;
    std::vector<std::pair<const topology::Endpoint*, std::vector<Strings>>> taken_down_;
};

} // namespace

std::unique_ptr<Fault> make_link_failure(engine::LiveLab& lab, const std::vector<topology::Endpoint>& cuts) {
    return std::make_unique<LinkFailure>(lab, cuts);
}

} // namespace netdryrun::workflow
