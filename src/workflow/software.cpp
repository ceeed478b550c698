#include "netdryrun/workflow/software.hpp"

namespace netdryrun::workflow {
namespace {

// The version in a tag such as 10.2.1 or v8.4, if it has one.
std::string version_in_tag(std::string_view image) {
    const auto tag = split(split(image, '/').back(), ':');
    auto version = tag.size() == 2 ? tag.back() : std::string_view();
    version.remove_prefix(std::min(version.size(), version.find_first_of("0123456789")));
    version = version.substr(0, version.find_first_not_of("0123456789."));
    return std::string(contains(version, ".") ? version : "");
}

} // namespace

Task<> note_software(engine::LiveLab& lab, report::Report& report) {
    net::Questions questions;
    for (const auto& [node, own] : lab.platforms())
        if (own->answers(net::SoftwareQuery()))
            questions.push_back({node, net::SoftwareQuery()});
    engine::Reading reading;
    co_await lab.read(questions, reading);
    for (auto& node : report.environment.nodes)
        node.software = reading.state.of(node.name).software;
}

void warn_of_other_versions(const runtime::Lab& lab, report::Report& report) {
    const auto& nodes = report.environment.nodes;
    std::map<std::string, Strings> stood_in_for; // By image.
    for (const auto& node : nodes)
        if (const auto wanted = version_in_tag(node.image);
            lab.runs_host_software(node.name) && !wanted.empty() && !node.software.empty() &&
            !contains(node.software + ".", " " + wanted + "."))
            stood_in_for[node.image].push_back(node.name);
    const bool is_mixed = std::ranges::any_of(nodes, [](auto& node) { return !node.digest.empty(); });
    for (const auto& [image, names] : stood_in_for)
        report.warnings.push_back(
            {fmt::format("{}_version", lab.platforms.at(names.front())->name()), "",
             fmt::format("{} ran on this machine's {}, not on the {} of its image {}{}",
                         is_mixed ? join_some(names) : "the lab",
                         std::ranges::find(nodes, names.front(), &report::NodeInfo::name)->software,
                         version_in_tag(image), image, lab.pull_advice(names.front()))});
}

} // namespace netdryrun::workflow
