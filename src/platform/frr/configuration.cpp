#include "netdryrun/platform/frr/configuration.hpp"

#include "netdryrun/net/as_path.hpp"
#include "netdryrun/net/vrf.hpp"
#include "netdryrun/platform/frr/exec_lines.hpp"
#include "netdryrun/platform/frr/setting_patterns.hpp"
#include "netdryrun/platform/linux/kernel.hpp"

namespace netdryrun::platform::frr {
namespace {

using net::Setting;

// FRR prints an address in its own spelling, and an area in the user's.
std::string canonical_word(std::string_view word) {
    if (const auto address = net::Address::parse(word))
        return address->str();
    const auto slash = word.find('/');
    const auto address = net::Address::parse(word.substr(0, slash));
    return address ? address->str() + std::string(word.substr(slash)) : std::string(word);
}

std::string area_number(const std::string& area) {
    const auto dotted = net::Address::parse(area);
    if (!dotted)
        return area;
    std::uint32_t number = 0;
    for (std::size_t i = 0; i < 4; ++i)
        number = number << 8U | dotted->bytes.at(i);
    return std::to_string(number);
}

std::optional<net::Origination> origination_in(const Phrase& phrase) {
    using enum net::Origination::Kind;
    const auto keyword = phrase.word(0);
    const auto prefix = net::Prefix::parse(phrase.word(1));
    const auto route_map = phrase.word_after("route-map");
    if (phrase.line.is_negated)
        return std::nullopt;
    if (keyword == "redistribute") {
        const bool names_family = is_one_of(phrase.word(1), {"ipv4", "ipv6"});
        return {{redistribution, phrase.with_value(phrase.word(names_family ? 2 : 1)), {}, route_map}};
    }
    if (keyword == "network" && prefix)
        return {{network, phrase.with_value(area_number(phrase.word_after("area"))), *prefix, route_map}};
    if (keyword == "aggregate-address" && prefix)
        return {{aggregate, phrase.line, *prefix, route_map, is_in("summary-only", phrase.words)}};
    return std::nullopt;
}

class ConfigurationReader {
public:
    ConfigurationReader(const std::string& file, net::Configuration& config) : file_(file), config_(config) {}

    void read(const Statement& statement) {
        Phrase phrase{words(statement.text), {.text = statement.text, .file = file_, .line = statement.line}};
        phrase.line.is_negated = phrase.word(0) == "no";
        phrase = phrase.from(phrase.line.is_negated ? 1 : 0);
        const bool is_in_vrf = block_.match("vrf") && phrase.word(1) == "route";
        if (statement.is_top_level && !is_in_vrf)
            enter(phrase);
        phrase.line.identity = identity_of(phrase);
        if (block_.line.text != phrase.line.text)
            phrase.line.block = block_.line.text;
        if (!file_.empty())
            config_.lines.emplace(phrase.line.identity, phrase.line);
        if (statement.is_exit())
            return leave(statement);
        read_policy_uses(phrase, family_.starts_with("ipv6") || block_.match("router ospf6"),
                         config_.policies);
        if (!read_list_entry(phrase, config_.policies) && !read_global(phrase))
            read_in_block(phrase, statement.is_top_level);
    }

private:
    static constexpr std::string_view default_family = "ipv4-unicast";

    void enter(const Phrase& opening) {
        block_ = opening;
        family_ = default_family;
        part_.clear();
    }

    void leave(const Statement& statement) {
        part_.clear();
        if (statement.text == "exit-address-family")
            family_ = default_family;
        else if (statement.text == "exit-vrf" || (statement.text == "exit" && block_.match("vrf")))
            block_ = {};
    }

    // FRR numbers the entries of a list itself, and a session's settings belong to no family.
    std::string identity_of(const Phrase& phrase) const {
        std::string identity = phrase.line.is_negated ? "no" : "";
        for (std::size_t i = 0; i < phrase.words.size(); ++i)
            if (phrase.words[i] == "seq")
                ++i;
            else
                identity += ' ' + canonical_word(phrase.words[i]);
        return fmt::format("{}\n{} {}\n{}", block_.line.text == phrase.line.text ? "" : block_.line.text,
                           family_, part_, identity);
    }

    std::string vrf() const {
        const auto name = block_.word_after("vrf") + block_.word_after("view");
        return name.empty() ? std::string(net::default_vrf) : name;
    }

    bool read_global(const Phrase& phrase) {
        const std::string family = phrase.word(0) == "ip" ? "ipv4-unicast" : "ipv6-unicast";
        if (phrase.match("? forwarding")) {
            config_.forwarding[family] = phrase.line;
            return true;
        }
        if (phrase.line.is_negated || !is_one_of(phrase.word(0), {"ip", "ipv6"}))
            return false;
        if (const auto prefix = net::Prefix::parse(phrase.word(2)); prefix && phrase.word(1) == "route")
            config_.static_routes.push_back(
                {vrf(), *prefix, phrase.line, net::Address::parse(phrase.word(3))});
        else if (const auto filter = phrase.match("? protocol ? route-map *"))
            config_.install_filters[{family, phrase.word(2)}] = *filter;
        else
            return false;
        return true;
    }

    void read_in_block(const Phrase& phrase, bool is_opening) {
        if (block_.match("frr defaults"))
            is_traditional_ = block_.word(2) == "traditional";
        else if (block_.match("interface"))
            read_interface(phrase, config_.interfaces[block_.word(1)]);
        else if (block_.match("router bgp"))
            read_bgp(phrase, is_opening, config_.bgp[vrf()]);
        else if (block_.match("router") && vrf() == net::default_vrf)
            read_igp(phrase, is_opening, config_.igps[block_.word(1)]);
        else if (block_.match("route-map"))
            read_route_map(phrase, is_opening);
        else if (block_.match("bfd") && is_one_of(phrase.word(0), {"peer", "profile"}) && part_.empty())
            config_.bfd[part_ = canonical_word(phrase.word(1))].set(Setting::bfd, phrase.line);
        else if (block_.match("bfd"))
            read_setting(phrase, patterns::switches, config_.bfd[part_]);
    }

    void read_route_map(const Phrase& phrase, bool is_opening) {
        const auto sequence = to_number<std::uint64_t>(block_.word(3)).value_or(0);
        auto& entry = config_.policies.route_maps[block_.word(1)][sequence];
        if (!is_opening)
            return read_route_map_line(phrase, entry);
        entry.line = phrase.line;
        entry.permits = phrase.word(2) == "permit";
    }

    static void read_interface(const Phrase& phrase, net::InterfaceConfig& interface) {
        const auto address =
            net::Address::parse(split(phrase.words.size() > 2 ? phrase.words[2] : "/", '/')[0]);
        if (const auto network = net::Prefix::parse(phrase.word(phrase.word(3) == "peer" ? 4 : 2));
            phrase.match("? address") && address && network)
            interface.addresses.push_back({{*address, *network}, phrase.line});
        else if (phrase.match("? router isis"))
            interface.igps["isis"].set(phrase.word(0) == "ip" ? Setting::area : Setting::carries_ipv6,
                                       phrase.line);
        else if (phrase.match("isis"))
            read_setting(phrase.from(1), patterns::igp_interface, interface.igps["isis"]);
        else if (const auto area = phrase.match("? ? area *"))
            interface.igps[phrase.word(1)].set(Setting::area, phrase.with_value(area_number(area->value)));
        else if (phrase.match("ip ospf") || phrase.match("ipv6 ospf6"))
            read_setting(phrase.from(2), patterns::igp_interface, interface.igps[phrase.word(1)]);
        else
            read_setting(phrase, patterns::switches, interface.settings);
    }

    void read_igp(const Phrase& phrase, bool is_opening, net::IgpConfig& igp) {
        if (is_opening)
            igp.line = phrase.line;
        else if (const auto origination = origination_in(phrase))
            igp.originations.push_back(*origination);
        else if (phrase.match("area"))
            read_setting(phrase.from(2), patterns::area_of_igp, igp.areas[area_number(phrase.word(1))]);
        else if (phrase.match("interface ? area"))
            config_.interfaces[phrase.word(1)].igps[block_.word(1)].set(
                Setting::area, phrase.with_value(area_number(phrase.word(3))));
        else
            read_setting(phrase, patterns::igp, igp.settings);
    }

    void read_bgp(const Phrase& phrase, bool is_opening, net::BgpConfig& bgp) {
        if (is_opening) {
            bgp.line = phrase.with_value(net::normalize_as_path(phrase.word(2)));
            bgp.requires_policy = is_traditional_;
        } else if (phrase.match("address-family")) {
            const auto kind = phrase.word(2).empty() ? "unicast" : phrase.word(2);
            family_ = kind == "evpn" ? kind : phrase.word(1) + '-' + kind;
        } else if (phrase.match("vni")) {
            part_ = phrase.word(1);
        } else if (phrase.match("neighbor")) {
            read_neighbor(phrase.from(2), bgp.neighbors[canonical_word(phrase.word(1))]);
        } else if (const auto range = net::Prefix::parse(phrase.word(3));
                   range && phrase.match("bgp listen range")) {
            bgp.neighbors[phrase.word_after("peer-group")].listens_to.push_back(*range);
        } else if (phrase.match("bgp ebgp-requires-policy")) {
            bgp.requires_policy = !phrase.line.is_negated;
        } else if (const auto origination = origination_in(phrase)) {
            bgp.families[family_].originations.push_back(*origination);
        } else if (const auto vni = to_number<std::uint64_t>(part_)) {
            read_setting(phrase, patterns::bgp_family, bgp.vnis[*vni]);
        } else if (!read_setting(phrase, patterns::bgp, bgp.settings)) {
            read_setting(phrase, patterns::bgp_family, bgp.families[family_].settings);
        }
    }

    void read_neighbor(Phrase phrase, net::NeighborConfig& neighbor) const {
        while (phrase.match("interface") || phrase.match("v6only"))
            phrase = phrase.from(1);
        // Older releases print one line for each kind of community.
        if (phrase.match("send-community extended") && family_ != "evpn")
            return;
        if (!read_setting(phrase, patterns::neighbor, neighbor.settings))
            read_setting(phrase, patterns::neighbor_family, neighbor.families[family_]);
    }

    const std::string& file_;
    net::Configuration& config_;
    Phrase block_;
    std::string family_{default_family};
    std::string part_; ///< The VNI, or the BFD peer or profile, within the block.
    bool is_traditional_ = true;
};

} // namespace

void read_configuration(const Statements& statements, const std::string& file, net::Configuration& into) {
    ConfigurationReader reader(file, into);
    for (const auto& statement : statements)
        reader.read(statement);
}

std::vector<ConfigFile> written_files(const topology::Topology& topology, const topology::Node& node) {
    auto files = exec_configuration(topology, node);
    for (const auto& path : config_files(node))
        files.push_back(load_config_file(node, path));
    return files;
}

net::Configuration written_configuration(const topology::Topology& topology, const topology::Node& node) {
    net::Configuration config{.commands = linux_host::setup_commands(topology, node)};
    for (const auto& file : written_files(topology, node))
        read_configuration(file.statements, file.shown, config);
    return config;
}

} // namespace netdryrun::platform::frr
