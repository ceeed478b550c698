#include "netdryrun/diff/walk.hpp"
#include "netdryrun/embedded/comparison.html.hpp"
#include "netdryrun/embedded/comparison.js.hpp"
#include "netdryrun/report/comparison_forms.hpp"
#include "netdryrun/report/json.hpp"
#include "netdryrun/report/web_page.hpp"

namespace netdryrun::report {
namespace {

constexpr std::size_t most_rows = 200;

void add_walk(const diff::Snapshot& snapshot, const std::string& node, const net::Address& target,
              Strings& ports) {
    const auto walk = diff::Walker(snapshot, target).from(node);
    for (const auto& step : walk.steps)
        ports.push_back(step.node + ':' + step.exit);
}

void add_session(const diff::Snapshot& snapshot, const diff::Change& change, Strings& ports) {
    for (const auto& session : snapshot.node(change.node).sessions) {
        if (!session.established() || session.vrf != change.vrf || session.neighbor != change.names.at(0))
            continue;
        if (session.interface.empty() && session.remote_address)
            add_walk(snapshot, change.node, *session.remote_address, ports);
        else
            ports.push_back(change.node + ':' + session.interface);
    }
}

// The interfaces, as node:interface, that one side uses for what the group is about.
Strings ports_in_use(const diff::Snapshot& snapshot, const diff::Group& group) {
    using diff::Aspect;
    Strings ports;
    for (const auto& member : group.members) {
        const auto& change = *member.change;
        const auto& node = snapshot.node(change.node);
        if (change.aspect == Aspect::traffic || change.aspect == Aspect::loop)
            add_walk(snapshot, change.node, member.prefix.address(), ports);
        else if (change.aspect == Aspect::session)
            add_session(snapshot, change, ports);
        else if (change.aspect == Aspect::adjacency &&
                 node.igp.neighbors_on(change.names[0], change.names[1]) > 0)
            ports.push_back(change.node + ':' + change.names[1]);
    }
    if (!diff::subject_of(group.first().aspect) && group.first().table.empty())
        for (const auto& [name, router] : snapshot.routers)
            for (const auto& route : router.about(group.first().vrf, group.members.front().prefix).routes)
                for (const auto& hop : route.active() ? route.next_hops : std::vector<net::NextHop>())
                    ports.push_back(name + ':' + hop.interface);
    return ports;
}

class ComparisonPage {
public:
    explicit ComparisonPage(const Comparison& comparison) : comparison_(comparison) {}

    boost::json::object data() {
        boost::json::array causes, declared, notes;
        for (const auto& [why, headlines] : comparison_.by_cause()) {
            boost::json::array rows;
            for (const auto* headline : headlines)
                add_row(*headline, rows);
            if (!rows.empty())
                causes.push_back(
                    boost::json::object{{"why", to_json(*why)}, {"differences", std::move(rows)}});
        }
        for (const auto& headline : comparison_.headlines)
            if (headline.first.declared)
                add_row(headline, declared);
        for (const auto& note : comparison_.notes)
            add_row(note, notes);
        Strings failed_checks, warnings;
        for (const auto* check : comparison_.after.report.failures())
            failed_checks.push_back(check->name + ": " + check->detail +
                                    (check->why ? "; " + check->why->str() : ""));
        std::ranges::transform(comparison_.warnings, std::back_inserter(warnings), &Warning::str);
        if (left_out_ > 0)
            warnings.push_back(counted(left_out_, "more difference") + " can be found in the JSON report");
        return {{"status", name_of(comparison_.status)},
                {"verdict", verdict_of(comparison_.status)},
                {"outcome", to_json(comparison_.outcome())},
                {"sample", comparison_.sample()},
                {"before", side_data(comparison_.before)},
                {"after", side_data(comparison_.after)},
                {"causes", std::move(causes)},
                {"declared", std::move(declared)},
                {"notes", std::move(notes)},
                {"unmet", to_json(comparison_.unmet_intent)},
                {"not_compared", to_json(comparison_.gaps())},
                {"failed_checks", to_json(failed_checks)},
                {"warnings", to_json(warnings)}};
    }

private:
    static boost::json::object side_data(const Side& side) {
        return {{"config", to_json(side.report.config)},
                {"environment", to_json(side.report.environment)},
                {"tested", to_json(side.report.tested)}};
    }

    void add_row(const diff::Headline& headline, boost::json::array& rows) {
        if (++rows_ > most_rows) {
            ++left_out_;
            return;
        }
        auto row = to_json(headline);
        row["ports"] = boost::json::object{
            {"before", to_json(ports_in_use(comparison_.before.snapshot, headline.first))},
            {"after", to_json(ports_in_use(comparison_.after.snapshot, headline.first))}};
        rows.push_back(std::move(row));
    }

    const Comparison& comparison_;
    std::size_t rows_ = 0, left_out_ = 0;
};

} // namespace

std::string comparison_html(const Comparison& comparison) {
    return web_page(embedded::comparison_html, embedded::comparison_js, ComparisonPage(comparison).data());
}

} // namespace netdryrun::report
