#pragma once

#include "netdryrun/check/check.hpp"
#include "netdryrun/explain/cause.hpp"
#include "netdryrun/explain/survey.hpp"
#include "netdryrun/platform/command.hpp"

#include <span>

namespace netdryrun::explain {

/// A question to a node and, once it has been asked, the answer.
struct Lookup {
    net::Question question;
    bool is_answered = false;
    net::LabState state;
    platform::Replies evidence;
};

/// An explanation needs answers that have yet to come.
struct Unanswered : std::exception {};

/// A check of the same run, whose result can tell what the network is meant to do.
struct Witness {
    const check::Check* check = nullptr;
    bool has_passed = false;

    template <class Goal>
    const Goal* goal() const {
        return std::get_if<Goal>(&check->expects.goal);
    }
    /// The prefix that it wants present, or else absent, at its node.
    std::optional<net::Prefix> prefix_wanted(bool present) const;
};

/// The value of one of the check's keys, or null.
template <class Value>
const Value* param(const check::Check& check, std::string_view key) {
    const auto found = std::ranges::find(check.params, key, &input::Values::value_type::first);
    return found == check.params.end() ? nullptr : std::get_if<Value>(&found->second);
}

/// What the explanations of one lab's failures know, and ask for.
///
/// An explanation is a plain function of this. When it needs an answer that has not come, the question is
/// noted and Unanswered is thrown; it is run again from its start once the open questions have been asked.
/// An answer that a node could not give throws Error.
class Inquiry {
public:
    Inquiry(const Survey& surveyed, std::vector<Witness> witnesses);

    const Survey& survey;

    /// The questions that have been noted since the last call, to be answered in place.
    std::vector<Lookup*> take_open_questions() { return std::exchange(open_, {}); }
    /// Starts on another failure.
    void begin();
    /// The answers that this failure's explanation has used, in order.
    const std::vector<const Lookup*>& consulted() const { return consulted_; }

    const net::Routes& routes(const Speaker& speaker, const net::Prefix& prefix);
    /// The one in use, or null.
    const net::Route* active_route(const Speaker& speaker, const net::Prefix& prefix);
    const net::Paths& paths(const Speaker& speaker, const net::Prefix& prefix);
    /// Null if there is none.
    const net::Path* best_path(const Speaker& speaker, const net::Prefix& prefix);
    /// The path that the far end has accepted from the near one, or null.
    const net::Path* accepted_path(const Peering& peering, const net::Prefix& prefix);
    /// Whether the near end says that it sends the prefix.
    bool sends(const Peering& peering, const net::Prefix& prefix);
    const std::set<net::Prefix>& listed(const End& end, const std::string& family, net::Direction direction);
    const std::vector<net::IgpNeighbor>& neighbors(const Speaker& speaker, const std::string& protocol);
    const net::Forwarding& forwarding(const std::string& node, const net::Packet& packet);
    /// Null if the node's EVPN does not know it.
    const net::Vni* vni(const std::string& node, std::uint64_t number);
    /// Makes the node's own account of a session, or of its links, part of the evidence.
    void cite(const End& end);
    void cite_kernel(const std::string& node);

    /// Calls `ask` for each item, so that all their questions go out in one round.
    template <class Items, class Ask>
    void ask_together(const Items& items, Ask ask) {
        bool is_waiting = false;
        for (const auto& item : items) {
            try {
                ask(item);
            } catch (const Unanswered&) {
                is_waiting = true;
            }
        }
        if (is_waiting)
            throw Unanswered();
    }

    /// Looks into a matter once for each failure. One that turns out to depend on itself is a dead end.
    Cause once(const std::string& matter, const std::function<Cause()>& look);

    const std::vector<Witness>& witnesses() const { return witnesses_; }
    /// The route checks on one prefix.
    const std::vector<Witness>& witnesses(const net::Prefix& prefix) const {
        return or_empty(by_prefix_, prefix);
    }
    /// Whether a check has the text in one of its values.
    bool is_mentioned_by_a_check(std::string_view text) const { return contains(mentions_, text); }

private:
    const net::NodeState& ask(const std::string& node, const std::string& about, net::Query query);
    const net::NodeState& bgp_entry(const Speaker& speaker, const net::Prefix& prefix);

    std::vector<Witness> witnesses_;
    std::map<net::Prefix, std::vector<Witness>> by_prefix_;
    std::string mentions_;
    std::map<std::pair<std::string, std::string>, Lookup> lookups_; ///< By node and what is asked.
    std::vector<Lookup*> open_;
    std::vector<const Lookup*> consulted_;
    std::map<std::string, Cause> matters_;
    int depth_ = 0;
};

} // namespace netdryrun::explain
