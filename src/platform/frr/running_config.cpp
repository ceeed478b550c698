#include "netdryrun/platform/frr/running_config.hpp"

#include "netdryrun/net/address.hpp"

#include <boost/range/adaptor/reversed.hpp>

#include <map>
#include <set>

namespace netdryrun::platform::frr {
namespace {

// The statement's words, without those differences that FRR makes when it prints one.
Strings as_printed(const Statement& statement) {
    Strings printed;
    for (const auto word : words(statement.text)) {
        if (!printed.empty() && printed.back() == "seq")
            printed.pop_back();
        else if (const auto prefix = net::Prefix::parse(word))
            printed.push_back(contains(word, "/") ? prefix->str() : prefix->address().str());
        else
            printed.emplace_back(word == "both" ? "import" : word);
    }
    return printed;
}

// What the statement creates, if the running configuration always has that, whatever options it was given.
std::string subject_of(const Statement& statement) {
    auto parts = as_printed(statement);
    parts.resize(std::max<std::size_t>(parts.size(), 4));
    const auto first = [&](std::ptrdiff_t count) {
        return join({parts.begin(), parts.begin() + count}, " ");
    };
    const auto is_rule = [](std::string_view word) { return is_one_of(word, {"permit", "deny"}); };
    const bool has_family = is_one_of(parts[0], {"ip", "ipv6"});
    if ((parts[0] == "router" && is_one_of(parts[1], {"bgp", "ospf", "ospf6", "isis", "rip", "ripng"})) ||
        (parts[0] == "neighbor" && is_one_of(parts[2], {"remote-as", "peer-group", "interface"})) ||
        (is_one_of(parts[0], {"network", "aggregate-address"}) && net::Prefix::parse(parts[1]) &&
         contains(parts[1], "/")) ||
        (parts[0] == "route-map" && is_rule(parts[2])))
        return first(2);
    if ((has_family && is_one_of(parts[1], {"route", "address"}) && contains(parts[2], "/")) ||
        (has_family && parts[1] == "prefix-list" && is_rule(parts[3])))
        return first(3);
    return {};
}

// What nearly every file has, and FRR leaves out or rewrites.
bool is_commonly_hidden(const Statement& statement) {
    return statement.is_exit() || statement.text.ends_with(" activate") ||
           contains(statement.text, " send-community") ||
           statement.starts_with_any({"no", "frr", "hostname", "domainname", "log", "debug", "service",
                                      "line", "password", "enable", "interface", "vrf", "address-family",
                                      "ip forwarding", "ipv6 forwarding", "passive-interface",
                                      "router-id"}) ||
           statement.text.find_first_of("${") !=
               std::string::npos; // Something fills it in as the node starts.
}

// A statement and the `no` that may take it back have this in common.
std::string command_of(std::string_view text) {
    const auto parts = words(text);
    const bool has_family = parts.size() > 1 && is_one_of(parts[0], {"ip", "ipv6"});
    return std::string(parts[0]) + (has_family ? " " + std::string(parts[1]) : "");
}

// Those that no later `no` may have taken back.
std::vector<const Statement*> still_wanted(const Statements& written) {
    std::vector<const Statement*> wanted;
    std::set<std::string> removed;
    for (const auto& statement : boost::adaptors::reverse(written)) {
        if (statement.starts_with_any({"no router", "no interface", "no vrf"}))
            break;
        if (statement.text.starts_with("no ") && !is_commonly_hidden({.text = statement.text.substr(3)}))
            removed.insert(command_of(statement.text.substr(3)));
        if (!is_commonly_hidden(statement) && !removed.contains(command_of(statement.text)))
            wanted.push_back(&statement);
    }
    std::ranges::reverse(wanted);
    return wanted;
}

struct NumberedEntry {
    std::string list;
    std::uint64_t sequence = 0;
};

std::optional<NumberedEntry> numbered_entry(const Statement& statement) {
    const auto at = statement.text.find(" seq ");
    if (at == std::string::npos || !statement.is_top_level)
        return std::nullopt;
    const auto sequence = to_number<std::uint64_t>(words(std::string_view(statement.text).substr(at)).at(1));
    return sequence ? std::optional(NumberedEntry{statement.text.substr(0, at), *sequence}) : std::nullopt;
}

/// FRR drops an entry that a list already has, even one that is meant to come before others.
class RunningLists {
public:
    explicit RunningLists(const Statements& running) {
        for (const auto& statement : running) {
            if (const auto entry = numbered_entry(statement)) {
                sequences_[entry->list].insert(entry->sequence);
                places_.emplace(as_printed(statement), entry->sequence);
            }
        }
    }

    bool has_later_instead(const Statement& written) const {
        const auto entry = numbered_entry(written);
        if (!entry)
            return false;
        const auto& sequences = or_empty(sequences_, entry->list);
        const auto next = sequences.lower_bound(entry->sequence);
        return next != sequences.end() && *next != entry->sequence &&
               *next < or_empty(places_, as_printed(written));
    }

private:
    std::map<std::string, std::set<std::uint64_t>> sequences_;
    std::map<Strings, std::uint64_t> places_;
};

} // namespace

std::vector<Absence> absent_from(const Statements& running, const Statements& written) {
    std::set<std::string> subjects;
    std::map<Strings, std::set<std::string>> shown_in, written_in;
    for (const auto& statement : running) {
        subjects.insert(subject_of(statement));
        shown_in[as_printed(statement)].insert(statement.section);
    }
    const auto wanted = still_wanted(written);
    for (const auto* statement : wanted)
        written_in[as_printed(*statement)].insert(statement->section);

    std::vector<Absence> absences;
    const RunningLists lists(running);
    for (const auto* statement : wanted) {
        if (lists.has_later_instead(*statement)) {
            absences.push_back({*statement, true});
            continue;
        }
        const auto printed = as_printed(*statement);
        const auto& sections = shown_in[printed];
        // FRR may name a section otherwise, or put the line in another, so it is enough that the numbers
        // agree.
        if (sections.contains(statement->section) || sections.size() >= written_in[printed].size())
            continue;
        const auto subject = subject_of(*statement);
        absences.push_back({*statement, !subject.empty() && !subjects.contains(subject)});
    }
    return absences;
}

} // namespace netdryrun::platform::frr
