#include "netdryrun/platform/frr/mistakes.hpp"

#include "netdryrun/platform/frr/phrase.hpp"

#include <span>

namespace netdryrun::platform::frr {
namespace {

// clang-format off
constexpr std::array forgotten_on_a_neighbor{
    "route-map", "prefix-list", "filter-list", "distribute-list", "unsuppress-map", "advertise-map",
    "activate", "next-hop-self", "route-reflector-client", "route-server-client", "default-originate",
    "update-source", "ebgp-multihop", "local-as", "allowas-in", "as-override", "remove-private-AS", "weight",
    "addpath-tx-all-paths", "maximum-prefix", "maximum-prefix-out", "bfd", "password", "ttl-security"};
constexpr std::array forgotten_elsewhere{
    "network", "aggregate-address", "redistribute", "default-information originate", "maximum-paths",
    "bgp bestpath as-path multipath-relax", "bgp default local-preference", "table-map", "distance",
    "advertise-all-vni", "advertise ? unicast", "route-target", "rt vpn", "import vrf", "import vpn",
    "export vpn", "match", "set", "call", "on-match",
    "ip route", "ipv6 route", "ip protocol", "ipv6 protocol",
    "? prefix-list", "access-list", "ipv6 access-list", "bgp as-path access-list", "bgp community-list",
    "bgp large-community-list", "bgp extcommunity-list",
    "ip ospf area", "ip ospf ? area", "ipv6 ospf6 area", "interface ? area", "? router isis",
    "ip ospf cost", "ipv6 ospf6 cost", "isis metric", "ip ospf network", "ipv6 ospf6 network", "isis network",
    "ip ospf passive", "ipv6 ospf6 passive", "isis passive", "passive-interface",
    "ip ospf bfd", "ipv6 ospf6 bfd", "isis bfd", "area ? range", "area ? stub", "area ? nssa"};
// clang-format on

bool matches_any(const Phrase& phrase, std::span<const char* const> patterns) {
    return std::ranges::any_of(patterns, [&](const char* each) { return phrase.match(each).has_value(); });
}

std::string with_words(const Phrase& phrase, std::size_t count, std::string_view ending) {
    const auto kept = std::span(phrase.words).first(std::min(count, phrase.words.size()));
    return std::string(trim(fmt::format("{} {}", fmt::join(kept, " "), ending)));
}

std::size_t place_of(std::string_view word, const Phrase& phrase) {
    return static_cast<std::size_t>(std::ranges::find(phrase.words, word) - phrase.words.begin());
}

std::string in_family(std::string_view family, const std::string& line) {
    return fmt::format("address-family {} unicast\n{}\nexit-address-family", family, line);
}

std::string_view block_of(const Statement& statement) {
    return statement.is_top_level
               ? statement.text
               : std::string_view(statement.section).substr(0, statement.section.find('\n'));
}

class MistakeFinder {
public:
    explicit MistakeFinder(const ConfigFile& file) : file_(file) {
        for (const auto& statement : file.statements) {
            const Phrase phrase{words(statement.text)};
            by_block_[block_of(statement)].push_back(&statement);
            has_static_route_ |= phrase.match("? route").has_value();
        }
    }

    Mistakes find() && {
        for (const auto& statement : file_.statements) {
            at_ = &statement;
            const Phrase phrase{words(statement.text)};
            if (phrase.word(0) == "no" || is_in("description", phrase.words))
                continue;
            forget(phrase);
            loosen(phrase);
            if (phrase.match("router") && by_block_.at(statement.text).front() == &statement)
                redistribute(phrase);
            else if (block_of(statement).starts_with("router bgp") && phrase.match("neighbor ? ?"))
                mistreat_neighbor(phrase);
        }
        return std::move(found_);
    }

private:
    void forget(const Phrase& phrase) {
        if (phrase.match("neighbor ? password"))
            replace("", "drops the password of " + phrase.word(1), with_words(phrase, 3, ""));
        else if (phrase.match("neighbor") ? matches_any(phrase.from(2), forgotten_on_a_neighbor)
                                          : matches_any(phrase, forgotten_elsewhere))
            replace("", fmt::format("drops '{}'", at_->text), at_->text);
    }

    // What lets more through than was meant.
    void loosen(const Phrase& phrase) {
        if (phrase.match("route-map ? ? ?"))
            rewrite(with_words(phrase, 2, (phrase.word(2) == "deny" ? "permit " : "deny ") + phrase.word(3)));
        else if (phrase.match("? prefix-list") && is_in("permit", phrase.words) && !permits_all(phrase) &&
                 opened_lists_.insert(with_words(phrase, 3, "")).second)
            rewrite(with_words(phrase, place_of("permit", phrase), "permit any"));
        else if (phrase.match("redistribute") && is_in("route-map", phrase.words))
            rewrite(with_words(phrase, place_of("route-map", phrase), ""));
        else if (phrase.match("aggregate-address") && is_in("summary-only", phrase.words))
            rewrite(replace_all(at_->text, " summary-only", ""));
    }

    static bool permits_all(const Phrase& entry) {
        const auto range = entry.from(place_of("permit", entry) + 1);
        return range.match("any") || range.match("0.0.0.0/0 le 32") || range.match("::/0 le 128");
    }

    void redistribute(const Phrase& router) {
        const auto protocol = router.word(1);
        for (const std::string line : {"redistribute connected", "redistribute static"}) {
            if (line.ends_with("static") && !has_static_route_)
                continue;
            if (is_one_of(protocol, {"ospf", "ospf6"}) && !block_has(line))
                append(line, fmt::format("adds '{}' to '{}'", line, at_->text));
            for (const std::string family : {"ipv4", "ipv6"})
                if (protocol == "bgp" && (family == "ipv4" || block_has("address-family ipv6")) &&
                    !block_has(line, family))
                    append(in_family(family, line),
                           fmt::format("adds '{}' for {} to '{}'", line, family, at_->text));
        }
    }

    void mistreat_neighbor(const Phrase& phrase) {
        const auto name = phrase.word(1), neighbor = "neighbor " + name;
        if (is_in("remote-as", phrase.words))
            rewrite(with_words(phrase, place_of("remote-as", phrase) + 1,
                               another_as(phrase.word_after("remote-as"))));

        // A group's members are neighbors of their own, unless they come from a listen range.
        const bool is_declared = is_in("remote-as", phrase.words) || !phrase.word_after("peer-group").empty();
        const bool has_members = block_has("neighbor ? peer-group " + name) ||
                                 block_has("neighbor ? interface peer-group " + name);
        if (!is_declared || has_members || !seen_neighbors_.emplace(block_of(*at_), name).second)
            return;
        if (const auto line = neighbor + " shutdown"; !block_has(line))
            append(line, fmt::format("adds '{}'", line));
        const std::string family = contains(name, ":") ? "ipv6" : "ipv4";
        if (const auto line = neighbor + " default-originate"; !block_has(line, family))
            append(in_family(family, line), fmt::format("adds '{}'", line));
    }

    // Not the router's own, which would make the session one of another kind.
    std::string another_as(const std::string& written) const {
        constexpr std::uint32_t private_as = 64999;
        if (is_one_of(written, {"internal", "external"}))
            return written == "internal" ? "external" : "internal";
        const auto number = to_number<std::uint32_t>(written).value_or(private_as);
        const auto own = Phrase{words(block_of(*at_))}.word(2);
        return std::to_string(std::to_string(number + 1) == own ? number + 2 : number + 1);
    }

    bool block_has(const std::string& pattern, std::string_view family = {}) const {
        return std::ranges::any_of(by_block_.at(block_of(*at_)), [&](const Statement* statement) {
            const bool is_ipv6 = contains(statement->section, "\naddress-family ipv6");
            return Phrase{words(statement->text)}.match(pattern) &&
                   (family.empty() || is_ipv6 == (family == "ipv6"));
        });
    }

    void rewrite(const std::string& text) {
        replace(text, fmt::format("changes '{}' to '{}'", at_->text, text), at_->text);
    }

    void replace(const std::string& text, std::string change, const std::string& lost_words) {
        const auto copies = std::ranges::count_if(
            file_.statements, [&](const Statement& each) { return contains(each.text, lost_words); });
        const std::string show = "vtysh -c 'show running-config'";
        add(text, std::move(change)).sign =
            copies == 1 ? Mistake::Sign{show, lost_words}
                        : Mistake::Sign{show + " | " + shell_line({"grep", "-cF", lost_words}),
                                        std::to_string(copies)};
    }

    void append(const std::string& text, std::string change) {
        add(at_->text + '\n' + replace_all(" " + text, "\n", "\n "), std::move(change));
    }

    Mistake& add(const std::string& text, std::string change) {
        found_.push_back(
            {file_.node, file_.source, at_->line, std::move(change), std::string(at_->indent, ' ') + text});
        return found_.back();
    }

    const ConfigFile& file_;
    std::map<std::string_view, std::vector<const Statement*>> by_block_;
    bool has_static_route_ = false;
    const Statement* at_ = nullptr;
    std::set<std::string> opened_lists_;
    std::set<std::pair<std::string, std::string>> seen_neighbors_;
    Mistakes found_;
};

} // namespace

Mistakes mistakes_in(const ConfigFile& file) {
    return file.source.empty() ? Mistakes() : MistakeFinder(file).find();
}

} // namespace netdryrun::platform::frr
