#include "netdryrun/workflow/scenario/fault.hpp"

namespace netdryrun::workflow {
namespace {

/// Like a real hijacker, the router draws the traffic and drops it.
class RouteInjection final : public Fault {
public:
    RouteInjection(engine::LiveLab& lab, const platform::Injection& injection, std::size_t number)
        : lab_(lab), injection_(injection), node_(injection.node), number_(number) {}

    Task<> apply(const net::LabState& /*before*/) override {
        const auto* control = lab_.control_of(node_);
        if (!control)
            throw Error("{} runs no router", node_);
        std::vector<platform::Change> changes;
        const platform::Script::Procedure plan = [&](platform::Script& script) {
            changes = control->plan_injection(injection_, number_, script);
        };
        co_await lab_.perform(node_, plan, Stop());
        for (const auto& change : changes) {
            undoings_.insert(undoings_.begin(), change.undo);
            co_await lab_.execute(node_, change.apply, Stop());
        }
    }

    Task<Strings> unproven(const net::LabState& before, const net::LabState& now) override {
        std::set<net::Prefix> unsent(injection_.prefixes.begin(), injection_.prefixes.end());
        for (const auto& earlier : before.of(node_).sessions) {
            const auto* session = now.find(node_, earlier);
            if (!session || !earlier.established() || earlier.vrf != net::default_vrf)
                continue;
            // A neighbor that hangs up over its prefix limit has had the routes.
            if (session->reset_by_prefix_limit && session->drops > earlier.drops)
                unsent.clear();
            if (unsent.empty() || !session->established())
                continue;
            const net::Questions questions{{node_, sent_over(*session)}};
            engine::Reading reading;
            co_await lab_.read(questions, reading);
            for (const auto& prefix : reading.state.of(node_).originated)
                unsent.erase(prefix);
        }
        Strings awaited;
        if (!unsent.empty())
            awaited.push_back(fmt::format("{} has sent {} of the injected routes to no peer, such as {}",
                                          node_, unsent.size(), unsent.begin()->str()));
        co_return awaited;
    }

    Task<> undo() override {
        // One that fails, perhaps as there was nothing to undo, must not keep the rest from running.
        std::string trouble;
        for (const auto& command : undoings_) {
            try {
                co_await lab_.execute(node_, command, Stop());
            } catch (const Error& error) {
                trouble = error.what();
            }
        }
        if (!trouble.empty())
            throw Error("{}", trouble);
    }

private:
    static net::OriginatedQuery sent_over(const net::Session& session) {
        net::OriginatedQuery query{session.neighbor};
        for (const auto* family : {"ipv4-unicast", "ipv6-unicast"})
            if (session.family(family).negotiated)
                query.families.emplace_back(family);
        return query;
    }

    engine::LiveLab& lab_;
    const platform::Injection& injection_;
    const std::string& node_;
    std::size_t number_;
    platform::Commands undoings_;
};

} // namespace

std::unique_ptr<Fault> make_route_injection(engine::LiveLab& lab, const platform::Injection& injection,
                                            std::size_t number) {
    return std::make_unique<RouteInjection>(lab, injection, number);
}

} // namespace netdryrun::workflow
