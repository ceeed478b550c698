// isisd's JSON loses neighbors that share an interface, and long names run together in its tables. So this
// reads the detailed text.
#include "netdryrun/platform/frr/activity.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::frr {
namespace {

/// The lines about one interface or neighbor.
class Paragraph {
public:
    explicit Paragraph(std::string_view text) : text_(text) {}

    std::string_view heading() const { return trim(text_.substr(0, text_.find('\n'))); }
    bool says(std::string_view part) const { return contains(text_, part); }

    /// The first word after `label`.
    std::string word_after(std::string_view label) const {
        const auto found = words_after(label);
        if (found.empty())
            not_understood(text_);
        return std::string(found.front());
    }

    /// The lines that hold just an address.
    std::vector<net::Address> addresses() const {
        std::vector<net::Address> found;
        for (const auto line : lines(text_))
            if (const auto address = net::Address::parse(trim(line)))
                found.push_back(*address);
        return found;
    }

    /// The longest of the levels' values for a timer.
    Seconds longest(std::string_view label) const {
        unsigned longest = 0;
        for (const auto word : words_after(label))
            longest = std::max(longest, to_number<unsigned>(word).value_or(0));
        if (longest == 0)
            not_understood(text_);
        return Seconds(longest);
    }

private:
    std::vector<std::string_view> words_after(std::string_view label) const {
        std::vector<std::string_view> found;
        for (auto rest = text_; contains(rest, label);) {
            rest.remove_prefix(rest.find(label) + label.size());
            found.push_back(rest.substr(0, rest.find_first_of(", \n")));
        }
        return found;
    }

    std::string_view text_;
};

// Under each "Area NAME:" come indented paragraphs, and an empty line ends each.
std::vector<Paragraph> paragraphs_in(const Reply& reply) {
    std::vector<Paragraph> paragraphs;
    const char* start = nullptr;
    for (const auto line : lines(reply.output)) {
        const bool is_area = line.starts_with("Area ") && line.ends_with(':');
        if (line.starts_with(' '))
            start = start ? start : line.data();
        else if (line.empty() && start)
            paragraphs.emplace_back(std::string_view(std::exchange(start, nullptr), line.data()));
        else if (start || !(line.empty() || is_area || line == "IS-IS Routing Process not enabled"))
            not_understood(line);
    }
    if (start || reply.status != 0)
        throw Unready("{}", reply.complaint());
    return paragraphs;
}

// "-" for 0, "12s", or "3m12s" and longer, which is long enough.
bool is_younger(std::string_view age, Seconds limit) {
    const auto seconds = age == "-" ? 0 : to_number<int>(age.substr(0, age.find('s')));
    return seconds && Seconds(*seconds) < limit;
}

} // namespace

void add_isis(const Reply& interfaces, const Reply& neighbors, net::NodeState& router) {
    // On a LAN, a new neighbor learns what it lacks only from the next summary, and then has to ask for it.
    std::map<std::string, Seconds> synchronization;
    for (const auto& entry : paragraphs_in(interfaces)) {
        const auto name = entry.word_after("Interface: ");
        const auto type = entry.word_after("Type: ");
        if (entry.word_after("State: ") != "Up" || entry.says(", Passive,") || type == "loopback")
            continue;
        router.igp.interfaces.push_back({"isis", name, 2 * entry.longest("Hello interval: ") + Seconds(1)});
        if (type == "lan")
            synchronization[name] = entry.longest("CNSP interval: ") + entry.longest("PSNP interval: ");
    }
    for (const auto& entry : paragraphs_in(neighbors)) {
        const auto neighbor = one_line(entry.heading());
        const auto interface = entry.word_after("Interface: "), state = entry.word_after("State: ");
        router.igp.neighbors.push_back(
            {"", interface, neighbor, entry.addresses(), state, state == "Up", "isis"});
        if (state == "Up")
            router.igp.adjacencies.insert({"isis", interface, neighbor});
        if (!is_one_of(state, {"Up", "Down"}))
            router.underway.push_back({fmt::format("isis to {} is {}", neighbor, one_line(state))});
        else if (state == "Up" && is_younger(entry.word_after("Last: "), synchronization[interface]))
            router.underway.push_back({fmt::format("isis to {} is still flooding", neighbor)});
    }
}

} // namespace netdryrun::platform::frr
