#include "netdryrun/diff/edit.hpp"

#include "netdryrun/platform/table.hpp"

namespace netdryrun::diff {
namespace {

using ConfigLines = std::vector<net::ConfigLine>;

std::string without_secret(std::string_view text) {
    Strings kept;
    for (const auto word : words(text)) {
        const auto key = word.substr(0, word.find('='));
        const auto name = lower(key);
        const bool names_secret = contains(name, "password") || contains(name, "secret") ||
                                  name.ends_with("key") || name.starts_with("key-");
        kept.emplace_back(names_secret ? key : word);
        if (names_secret)
            return join(kept, " ") + " (hidden)";
    }
    return join(kept, " ");
}

// Files such as a list of daemons, which no platform has read as configuration.
void add_other_files(const topology::Node& node, net::Configuration& config) {
    constexpr std::uintmax_t largest_file = 256U << 10U;
    std::set<std::string> known;
    for (const auto& [identity, line] : config.lines)
        known.insert(line.file);
    for (const auto& command : config.commands)
        known.insert(command.file);
    for (const auto& bind : node.binds) {
        if (!fs::is_regular_file(bind.source) || fs::file_size(bind.source) > largest_file ||
            known.contains(as_the_user_knows(bind.source)))
            continue;
        const auto text = read_file(bind.source), shown = as_the_user_knows(bind.source);
        int number = 0;
        // Only settings are quoted: another kind of line may be part of a key.
        for (const auto line : split(text, '\n'))
            if (++number;
                is_plain_name(trim(line), "_= .\"-") && contains(line, "=") && !trim(line).ends_with('='))
                config.commands.push_back({.text = std::string(trim(line)), .file = shown, .line = number});
    }
}

net::Configuration written_for(const platform::LabDefinition& lab, const std::string& name) {
    const auto* node = lab.topology.find(name);
    net::Configuration config;
    if (name.empty())
        for (const auto& link : lab.topology.links)
            config.commands.push_back({.text = fmt::format("link {} {} mtu {}", link.ends.front().str(),
                                                           link.ends.back().str(), link.mtu),
                                       .file = lab.topology.shown,
                                       .line = link.position.line});
    if (!node)
        return config;
    const auto* own = or_empty(lab.platforms, name);
    config = (own ? *own : platform::plain_host()).configuration(lab.topology, *node);
    for (const auto& [key, value] : node->sysctls)
        config.commands.push_back({.text = fmt::format("sysctl {}={}", key, value),
                                   .file = lab.topology.shown,
                                   .line = node->position.line});
    for (const auto& command : or_empty(lab.setup.by_node, name))
        config.commands.push_back(
            {.text = command.text, .file = lab.setup.file, .line = command.position.line});
    add_other_files(*node, config);
    return config;
}

// Of its policies and peer groups.
std::set<std::string> names_in(const net::Configuration& config) {
    std::set<std::string> names;
    for (const auto& policy : config.policies.names())
        names.insert(policy.name);
    for (const auto& [vrf, bgp] : config.bgp)
        for (const auto& [name, neighbor] : bgp.neighbors)
            names.insert(neighbor.settings.value(net::Setting::peer_group));
    return names;
}

/// One side of a node's files.
class WrittenSide {
public:
    WrittenSide(const net::Configuration& config, const net::Configuration& other) : config_(config) {
        const auto theirs = names_in(other);
        std::ranges::set_difference(names_, theirs, std::inserter(own_names_, own_names_.end()));
        for (const auto& [identity, line] : config.lines)
            add(line);
        for (const auto& command : config.commands)
            add(command);
    }

    /// In file order.
    ConfigLines lines_not_in(const WrittenSide& other) const {
        ConfigLines lines;
        for (const auto& [key, line] : lines_)
            if (!other.lines_.contains(key))
                lines.push_back(*line);
        std::ranges::sort(lines, {}, [](const auto& line) { return std::tie(line.file, line.line); });
        return lines;
    }

    /// With one word for every name that only this side defines.
    std::string unnamed(std::string_view text) const {
        const auto flat = replace_all(text, "\n", " ");
        std::string result;
        for (const auto word : words(flat))
            result.append(own_names_.contains(std::string(word)) ? "*" : word).push_back(' ');
        return result;
    }

    void add_users(const net::ConfigLine& line, std::set<std::string>& users) const {
        const auto add_line = [&](const net::ConfigLine& user) {
            const auto known = users.size();
            users.merge(tokens_of(user.text));
            if (users.size() > known)
                add_users(user, users);
        };
        for (const auto& name : tokens_of(line.block.empty() ? line.text : line.block))
            for (const auto& use : config_.policies.uses)
                if (use.name.name == name)
                    add_line(use.line);
        for (const auto& name : tokens_of(line.text))
            for (const auto& [vrf, bgp] : config_.bgp)
                for (const auto& [member, neighbor] : bgp.neighbors)
                    if (neighbor.settings.value(net::Setting::peer_group) == name)
                        users.insert(member);
    }

private:
    void add(const net::ConfigLine& line) {
        const auto parts = words(line.text);
        if (!parts.empty() && !parts[0].starts_with("exit") && !is_in("description", parts) &&
            !is_in("remark", parts))
            lines_.emplace(unnamed(line.identity + ' ' + line.text), &line);
    }

    const net::Configuration& config_;
    std::set<std::string> names_ = names_in(config_), own_names_;
    std::map<std::string, const net::ConfigLine*> lines_;
};

// The share of their words that two lines have in common, or 0 if one cannot be the other rewritten.
double likeness(const std::string& a, const std::string& b) {
    const auto ours = tokens_of(a), theirs = tokens_of(b);
    const auto shared = std::ranges::count_if(ours, [&](const auto& word) { return theirs.contains(word); });
    const auto share =
        static_cast<double>(shared) / static_cast<double>(std::max(ours.size(), theirs.size()));
    return share >= 0.5 ? share : 0;
}

void add_edits(const std::string& node, const WrittenSide& before, const WrittenSide& after, Edits& edits) {
    constexpr std::size_t most_pairs = 100'000, most_edits = 2000;
    auto gone = before.lines_not_in(after), fresh = after.lines_not_in(before);
    gone.resize(std::min(gone.size(), most_edits));
    fresh.resize(std::min(fresh.size(), most_edits));
    const auto add = [&](const net::ConfigLine& was, const net::ConfigLine& is) {
        auto& edit = edits.emplace_back(Edit{node, was, is});
        before.add_users(was, edit.users);
        after.add_users(is, edit.users);
        for (auto* line : {&edit.before, &edit.after})
            line->text = without_secret(line->text);
    };
    // Where a block's first line is rewritten, the rest of the block is not.
    std::map<std::string, std::string> former_block;
    for (const auto& line : fresh) {
        const auto block =
            former_block.contains(line.block) ? former_block.at(line.block) : after.unnamed(line.block);
        const auto fit = [&](const net::ConfigLine& old) {
            return before.unnamed(old.block) == block ? likeness(old.text, line.text) : 0;
        };
        const auto old =
            gone.size() * fresh.size() > most_pairs ? gone.end() : std::ranges::max_element(gone, {}, fit);
        if (old == gone.end() || fit(*old) == 0) {
            add({}, line);
            continue;
        }
        former_block[line.text] = before.unnamed(old->text);
        if (before.unnamed(old->text) != after.unnamed(line.text) || !former_block.contains(line.block))
            add(*old, line);
        gone.erase(old);
    }
    for (const auto& line : gone)
        add(line, {});
}

} // namespace

std::string Edit::str() const {
    const auto what = before.text.empty()         ? fmt::format("'{}' was added", after.text)
                      : after.text.empty()        ? fmt::format("'{}' was removed", before.text)
                      : before.text == after.text ? fmt::format("'{}' was changed", after.text)
                                                  : fmt::format("'{}' became '{}'", before.text, after.text);
    return (node.empty() ? "" : "on " + node + ", ") + what +
           (line().block.empty() ? "" : fmt::format(" under '{}'", line().block));
}

Edits edits_between(const platform::LabDefinition& before, const platform::LabDefinition& after) {
    std::set<std::string> nodes{""};
    for (const auto* lab : {&before, &after})
        for (const auto& node : lab->topology.nodes)
            nodes.insert(node.name);
    Edits edits;
    for (const auto& node : nodes) {
        const auto was = written_for(before, node), is = written_for(after, node);
        add_edits(node, {was, is}, {is, was}, edits);
    }
    return edits;
}

std::set<std::string> tokens_of(std::string_view text) {
    std::string spaced(text);
    std::ranges::replace_if(
        spaced,
        [](char c) {
            return contains(",;()'\"%=", {&c, 1});
        },
        ' ');
    std::set<std::string> tokens;
    for (const auto word : words(spaced)) {
        if (const auto address = net::Address::parse(word))
            tokens.insert(address->str());
        else if (net::Prefix::parse(word))
            tokens.emplace(word);
        else
            for (const auto part : split(word, ':')) // As in r1:eth1.
                tokens.emplace(part);
    }
    return tokens;
}

} // namespace netdryrun::diff
