#include "netdryrun/platform/frr/lab_copy.hpp"

#include "netdryrun/net/vrf.hpp"
#include "netdryrun/platform/frr/phrase.hpp"

namespace netdryrun::platform::frr {
namespace {

struct Dependence {
    std::string_view first_words, reason;
};
constexpr Dependence on_production[]{
    {"agentx", "a lab has no SNMP agent"},
    {"smux", "a lab has no SNMP agent"},
    {"bgp snmp", "a lab has no SNMP agent"},
    {"log syslog", "a lab has no syslog"},
    {"log facility", "a lab has no syslog"},
    {"log extended", "a lab has no syslog"},
    {"rpki", "a lab has no RPKI server"},
    {"match rpki notfound", "without an RPKI server, every route matches"},
    {"bmp connect", "a lab has no BMP collector"},
    {"fpm", "a lab has no forwarding plane but the kernel's"},
    {"ptm-enable", "a lab has no PTM daemon"},
    {"dump bgp", "a lab has no place for dumps"},
};

// Linux allows 15 bytes, and none of '/', ':' and blanks.
std::string linux_name(std::string name) {
    constexpr std::size_t longest = 15, head = 3;
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '_'; }, '-');
    if (name.size() > longest)
        name = name.substr(0, head) + name.substr(name.size() - (longest - head));
    if (name[0] == '-' || name[0] == '.')
        name[0] = '_';
    return name;
}

} // namespace

LabCopy::LabCopy(Excerpt excerpt, std::string source, Notices& notices)
    : excerpt_(std::move(excerpt)), source_(std::move(source)), notices_(notices),
      written_(parse_statements(excerpt_.text())) {}

void LabCopy::set_aside_refused(const std::map<int, std::string>& reasons) {
    for (auto at = written_.cbegin(); at != written_.cend(); ++at)
        if (reasons.contains(at->line))
            set_aside(at, "the lab's FRR does not take it: " + reasons.at(at->line));
}

void LabCopy::set_aside_what_needs_production() {
    for (auto at = written_.cbegin(); at != written_.cend(); ++at) {
        // Without its condition, the entry would decide about every route.
        if (at->starts_with_any({"match rpki valid", "match rpki invalid"}))
            set_aside(opening_of(at), fmt::format("without an RPKI server, no route meets '{}'", at->text));
        for (const auto& [first_words, reason] : on_production)
            if (at->starts_with(first_words))
                set_aside(at, reason);
    }
}

void LabCopy::set_aside_mpls() {
    for (auto at = written_.cbegin(); at != written_.cend(); ++at)
        if (at->starts_with_any({"mpls ldp", "mpls enable", "segment-routing on"}))
            set_aside(at, "this machine's kernel has no MPLS");
}

void LabCopy::set_aside_vrfs() {
    for (auto at = written_.cbegin(); at != written_.cend(); ++at)
        if (const auto vrf = Phrase{words(at->text)}.word_after("vrf");
            !vrf.empty() && vrf != net::default_vrf && !is_in("description", words(at->text)))
            set_aside(at, "this machine's kernel has no VRFs");
}

void LabCopy::rename_interfaces() {
    std::map<std::string, std::string, std::less<>> renamed;
    for (const auto& statement : statements()) {
        const Phrase phrase{words(statement.text)};
        const bool is_unnumbered =
            phrase.match("neighbor ? interface") && !net::Address::parse(phrase.word(1));
        if (const auto name = phrase.word(1); (phrase.match("interface ?") || is_unnumbered) &&
                                              linux_name(name) != name &&
                                              renamed.emplace(name, linux_name(name)).second)
            notices_.push_back({Notice::Topic::guessed, source_, statement.line,
                                fmt::format("Linux does not allow the interface name {}, so the lab has {}",
                                            name, linux_name(name))});
    }
    for (const auto& statement : written_) {
        if (renamed.empty() || lines_set_aside_.contains(statement.line))
            continue;
        Strings parts;
        for (const auto word : words(statement.text))
            parts.emplace_back(renamed.contains(word) ? renamed.find(word)->second : word);
        if (join(parts, " ") != statement.text)
            line_of(statement) = std::string(statement.indent, ' ') + join(parts, " ");
    }
}

Statements LabCopy::statements() const {
    auto left = parse_statements(text());
    for (auto& statement : left)
        statement.line += excerpt_.first_line - 1;
    return left;
}

LabCopy::Place LabCopy::opening_of(Place inside) const {
    while (inside != written_.begin() && !inside->is_top_level)
        --inside;
    return inside;
}

void LabCopy::set_aside(Place first, std::string_view reason) {
    if (lines_set_aside_.contains(first->line))
        return;
    auto end = first + 1;
    while (end != written_.end() &&
           (end->indent > first->indent || (first->is_top_level && end->section.starts_with(first->text))))
        ++end;
    if (end != written_.end() && end->is_exit() && end->text != "end" && end->indent == first->indent &&
        (end != first + 1 || first->is_top_level))
        ++end;
    for (auto at = first; at != end; ++at)
        if (lines_set_aside_.insert(at->line).second)
            line_of(*at).insert(0, "! set aside: ");
    const auto more =
        static_cast<std::size_t>(std::count_if(first + 1, end, std::not_fn(&Statement::is_exit)));
    notices_.push_back({Notice::Topic::set_aside, source_, excerpt_.first_line + first->line - 1,
                        fmt::format("'{}'{}: {}", one_line(without_secret(*first)),
                                    more == 0 ? "" : " and " + counted(more, "line") + " under it", reason)});
}

std::string& LabCopy::line_of(const Statement& statement) {
    return excerpt_.lines.at(static_cast<std::size_t>(statement.line) - 1);
}

std::string without_secret(const Statement& statement) {
    Strings kept;
    for (const auto word : words(statement.text)) {
        if (word == "description")
            break;
        if (!kept.empty() &&
            is_one_of(kept.back(), {"password", "area-password", "domain-password", "key-string",
                                    "authentication-key", "md5", "hash-algo", "string"}))
            return join(kept, " ") + " (hidden)";
        kept.emplace_back(word);
    }
    return statement.text;
}

} // namespace netdryrun::platform::frr
