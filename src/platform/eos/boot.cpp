#include "netdryrun/platform/eos/boot.hpp"

#include "netdryrun/base/files.hpp"
#include "netdryrun/platform/eos/parse.hpp"

namespace netdryrun::platform::eos {
namespace {

// Its numbers are those of the file that containerlab made from a template, so the text decides.
int line_of(std::string_view statement, int reported, std::string_view config) {
    int nearest = 0, number = 0;
    for (const auto line : lines(config))
        if (++number; words(line) == words(statement) &&
                      (nearest == 0 || std::abs(number - reported) < std::abs(nearest - reported)))
            nearest = number;
    return nearest;
}

// Each error is "> the line" and "% Invalid input at line 5", and a total comes first.
BootErrors refused_lines(const topology::Node& node, const Reply& reply) {
    const auto text = trim(reply.output);
    if (reply.succeeded() && text == "No errors were found in startup-config.")
        return {};
    const auto heading = words(text.substr(0, text.find('\n')));
    if (heading.size() < 2 || heading[0] != "Total" || !to_number<unsigned>(heading[1]))
        return {{.node = node.name,
                 .what = "it does not say whether it took its startup-config",
                 .cause = reply.complaint()}};

    const auto file = node.startup_config.empty() ? "" : as_the_user_knows(node.startup_config);
    const auto config = file.empty() ? "" : read_file(node.startup_config);
    BootErrors errors;
    std::string_view statement;
    for (const auto line : lines(text)) {
        if (line.starts_with('>'))
            statement = trim(line.substr(1));
        if (!line.starts_with('%') || statement.empty())
            continue;
        const auto place = line.rfind(" at line ");
        errors.push_back(
            {.node = node.name,
             .file = file,
             .line = line_of(statement, to_number<std::uint16_t>(words(line).back()).value_or(0), config),
             .what = fmt::format("EOS refused '{}'", one_line(std::exchange(statement, {}))),
             .cause = one_line(line.substr(0, place).substr(1))});
    }
    if (errors.size() < to_number<unsigned>(heading[1]))
        errors.push_back({.node = node.name,
                          .file = file,
                          .what = fmt::format("EOS found {} errors in its startup-config", heading[1]),
                          .cause = "'show startup-config errors' lists them"});
    return errors;
}

class EosStart final : public ImageStart {
public:
    void require_ready(Script& script) const override {
        vrf_part(ask(show_command("vrf"), script), std::string(net::default_vrf));
    }

    BootFindings review(const topology::Node& node, Script& script) const override {
        BootFindings findings{refused_lines(node, ask(cli("show startup-config errors"), script))};
        for (const bool is_v6 : {false, true}) {
            try {
                if (node.has_management_interface())
                    remove_management_default(net::Prefix({.is_v6 = is_v6}, 0), script);
            } catch (const Unready& unready) {
                findings.warnings.push_back(
                    {"management_route", node.name,
                     fmt::format(
                         "its {} management default route may be left, and would beat one that it learns: {}",
                         is_v6 ? "IPv6" : "IPv4", unready.what())});
            }
        }
        return findings;
    }

    bool finds_refusals() const override { return true; }

private:
    static Strings management_gateways(const net::Prefix& everything, Script& script) {
        const auto reply = ask(show_command(fmt::format("{} route vrf default {}",
                                                        ip_word(everything.is_v6()), everything.str())),
                               script);
        const auto table = parse::routes(vrf_part(reply, std::string(net::default_vrf)));
        Strings gateways;
        for (const auto& route : or_empty(table, everything).routes)
            for (const auto& hop : route.next_hops)
                if (route.protocol == "static" && hop.address && hop.interface.starts_with("Management"))
                    gateways.push_back(hop.address->str());
        return gateways;
    }

    static void remove_management_default(const net::Prefix& everything, Script& script) {
        for (const auto& gateway : management_gateways(everything, script)) {
            const auto reply = ask(cli(fmt::format("configure\nno {} route {} {}",
                                                   ip_word(everything.is_v6()), everything.str(), gateway)),
                                   script);
            if (!reply.succeeded() || contains(reply.output, "%"))
                throw Unready("{}", reply.complaint());
        }
    }
};

} // namespace

const ImageStart& image_start() {
    static const EosStart start;
    return start;
}

} // namespace netdryrun::platform::eos
