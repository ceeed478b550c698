// Why two routers on a link are not adjacent.
#include "netdryrun/explain/igp.hpp"
#include "netdryrun/explain/link.hpp"
#include "netdryrun/explain/session.hpp"

namespace netdryrun::explain {
namespace {

using net::Setting;

class LinkComparison {
public:
    LinkComparison(Inquiry& inquiry, const std::string& protocol, const IgpLink& link, bool is_v6)
        : inquiry_(inquiry), survey_(inquiry.survey), protocol_(protocol),
          is_v6_(is_v6), places_{link.near, link.far}, ends_{igp_settings(survey_, protocol, link.near),
                                                             igp_settings(survey_, protocol, link.far)} {}

    std::optional<Cause> first_fault() {
        for (const auto test :
             {&LinkComparison::carrier, &LinkComparison::participation, &LinkComparison::subnet,
              &LinkComparison::identity, &LinkComparison::hello_fields, &LinkComparison::password,
              &LinkComparison::mtu, &LinkComparison::level, &LinkComparison::filter})
            if (auto fault = (this->*test)())
                return fault;
        return std::nullopt;
    }

private:
    bool is_isis() const { return protocol_ == "isis"; }

    std::optional<Cause> carrier() {
        const auto fault = link_fault(inquiry_, places_[0]);
        return fault ? fault : link_fault(inquiry_, places_[1]);
    }

    std::optional<Cause> participation() {
        for (const auto i : {0U, 1U}) {
            const auto& node = places_.at(i).first;
            const auto& instance = or_empty(survey_.config(node).igps, protocol_);
            if (instance.line.text.empty())
                return blame(node, nullptr, "{} does not run {}", node, protocol_);
            if (!runs_on(ends_.at(i), protocol_, is_v6_))
                return blame(node, &instance.line, "{} does not run {}{}", name_of(places_.at(i)), protocol_,
                             is_isis() && is_v6_ ? " for IPv6" : "");
            if (const auto* passive = ends_.at(i).find(Setting::passive))
                return blame(node, passive, "{} is passive in {}", name_of(places_.at(i)), protocol_);
            if (is_isis() && !instance.settings.find(Setting::system_address))
                return blame(node, &instance.line, "{} has no isis address", node);
        }
        return std::nullopt;
    }

    std::optional<Cause> subnet() {
        const bool checks_mask = !is_isis() && ends_[0].value(Setting::network_type) != "point-to-point";
        const auto is_numbered = [&](const Place& place) {
            return std::ranges::none_of(survey_.addresses(place),
                                        [](auto& each) { return each.network.length() == 32; });
        };
        if (is_v6_ || !std::ranges::all_of(places_, is_numbered))
            return std::nullopt;
        return subnet_fault(inquiry_, places_[0], places_[1], false, checks_mask);
    }

    std::optional<Cause> identity() {
        const auto setting = is_isis() ? Setting::system_address : Setting::router_id;
        if (!ends_[0].find(setting) || ends_[0].value(setting) != ends_[1].value(setting))
            return std::nullopt;
        return shared_router_id(survey_, choice(places_[0], setting), choice(places_[1], setting));
    }

    std::optional<Cause> hello_fields() {
        std::vector<std::tuple<Setting, std::string, std::string>> fields{
            {Setting::network_type, "network type", "broadcast"}};
        if (is_isis())
            fields.insert(fields.end(), {{Setting::metric_style, "metric style", "wide"}});
        else
            fields.insert(fields.begin(), {{Setting::area, "area", ""},
                                           {Setting::hello_interval, "hello interval", "10"},
                                           {Setting::dead_interval, "dead interval", "40"},
                                           {Setting::area_type, "area type", "normal"},
                                           {Setting::authentication, "authentication", "none"}});
        if (is_isis() && is_v6_)
            fields.emplace_back(Setting::topology, "topology", "shared");
        for (const auto& [setting, name, fallback] : fields)
            if (auto fault = compare(setting, name, fallback))
                return fault;
        return std::nullopt;
    }

    std::optional<Cause> password() {
        if (ends_[0].value(Setting::password) == ends_[1].value(Setting::password))
            return std::nullopt;
        return password_disagreement(subject("password"), choice(places_[0], Setting::password),
                                     choice(places_[1], Setting::password), rest(Setting::password));
    }

    std::optional<Cause> mtu() {
        const bool is_ignored =
            std::ranges::all_of(ends_, [](auto& end) { return end.find(Setting::ignores_mtu); });
        return is_ignored ? std::nullopt : mtu_fault(inquiry_, places_[0], places_[1]);
    }

    std::optional<Cause> level() {
        const auto lacks = [&](std::size_t end, std::string_view other) {
            return ends_.at(end).value(Setting::level).starts_with(other) &&
                   ends_.at(end).value(Setting::level) != "level-1-2";
        };
        if (!is_isis() || !(lacks(0, "level-1") || lacks(1, "level-1")))
            return std::nullopt;
        if (lacks(0, "level-2") || lacks(1, "level-2"))
            return compare(Setting::level, "level", "level-1-2");
        return compare(Setting::system_address, "area", "");
    }

    std::optional<Cause> filter() {
        return is_isis() ? std::nullopt
                         : filter_fault(inquiry_, {places_[0].first, places_[1].first}, {"ospf"});
    }

    std::string subject(const std::string& name) const {
        return fmt::format("the {} {} of the link at {}", protocol_, name,
                           name_of(std::ranges::min(places_)));
    }

    Choice choice(const Place& place, Setting setting, const std::string& fallback = "") const {
        const auto& own =
            or_empty(or_empty(survey_.config(place.first).interfaces, place.second).igps, protocol_);
        const auto& settings =
            settings_.try_emplace(place, igp_settings(survey_, protocol_, place)).first->second;
        const auto* line = settings.find(setting);
        if (!line)
            return {place.first, fallback, own.find(Setting::area)};
        if (setting == Setting::area_type) // Whether it takes summaries is the border router's own affair.
            return {place.first, contains(line->text, "nssa") ? "nssa" : "stub", line};
        return {place.first, line->value.empty() ? "plain" : line->value, line};
    }

    Choice comparable(const Place& place, Setting setting, const std::string& fallback) const {
        constexpr std::size_t system_part = std::string_view(".0000.0000.0001.00").size();
        auto result = choice(place, setting, fallback);
        if (setting == Setting::system_address)
            result.value.resize(result.value.size() - std::min(system_part, result.value.size()));
        return result;
    }

    // Passive interfaces have an area, but no hellos.
    std::vector<Choice> rest(Setting setting, const std::string& fallback = "") const {
        std::vector<Choice> choices;
        for (const auto& node : survey_.routers()) {
            for (const auto& [name, port] : survey_.of(node).ports) {
                const Place place{node, name};
                const auto settings = igp_settings(survey_, protocol_, place);
                if (!is_in(place, places_) && runs_on(settings, protocol_, is_v6_) &&
                    (setting == Setting::area || (!settings.find(Setting::passive) && name != "lo")))
                    choices.push_back(comparable(place, setting, fallback));
            }
        }
        return choices;
    }

    std::optional<Cause> compare(Setting setting, const std::string& name,
                                 const std::string& fallback) const {
        const auto a = comparable(places_[0], setting, fallback),
                   b = comparable(places_[1], setting, fallback);
        return a.value == b.value ? std::nullopt
                                  : std::optional(disagreement(subject(name), a, b, rest(setting, fallback)));
    }

    Inquiry& inquiry_;
    const Survey& survey_;
    const std::string& protocol_;
    bool is_v6_;
    std::array<Place, 2> places_;
    std::array<net::Settings, 2> ends_;
    mutable std::map<Place, net::Settings> settings_; ///< Keeps the lines that choices point to.
};

// The line by which the router asks for BFD with the far end, or null.
const net::ConfigLine* bfd_request(const Survey& survey, const Place& near, const Place& far) {
    const auto& config = survey.config(near.first);
    std::vector<const net::Settings*> blocks;
    for (const auto& assignment : survey.addresses(far))
        blocks.push_back(&or_empty(config.bfd, assignment.address.str()));
    for (const auto& [protocol, settings] : or_empty(config.interfaces, near.second).igps)
        blocks.push_back(&settings);
    for (const auto& peering : survey.peerings(near.first))
        if (peering.far.node == far.first)
            blocks.push_back(&peering.near.config->settings);
    for (const auto setting : {Setting::bfd_profile, Setting::bfd})
        for (const auto* block : blocks)
            if (const auto* line = block->find(setting))
                return line;
    return nullptr;
}

} // namespace

Cause why_link_is_unusable(Inquiry& inquiry, const std::string& protocol, const IgpLink& link, bool is_v6) {
    const auto fault = LinkComparison(inquiry, protocol, link, is_v6).first_fault();
    const auto& [first, second] = std::minmax(link.near, link.far);
    return fault.value_or(dead_end("the two ends seem to agree"))
        .after("{} does not work between {} and {}", protocol, name_of(first), name_of(second));
}

Cause why_bfd_is_down(Inquiry& inquiry, const Place& near, const Place& far) {
    const auto& survey = inquiry.survey;
    if (const auto fault = link_fault(inquiry, near))
        return *fault;
    if (!bfd_request(survey, near, far) && !bfd_request(survey, far, near))
        return unattributed("neither {} nor {} asks for BFD", name_of(std::min(near, far)),
                            name_of(std::max(near, far)));
    for (const auto& [own, other] : {std::tie(near, far), std::tie(far, near)}) {
        const auto* request = bfd_request(survey, own, other);
        if (!request)
            return blame(own.first, nullptr, "{} does not ask for BFD with {}", name_of(own), other.first);
        Strings blocks{request->value};
        for (const auto& assignment : survey.addresses(other))
            blocks.push_back(assignment.address.str());
        for (const auto& block : blocks)
            if (const auto* off = or_empty(survey.config(own.first).bfd, block).find(Setting::shutdown))
                return blame(own.first, off, "{} has shut down BFD for {}", own.first, block);
    }
    // A protocol asks for BFD only with a neighbor that it has.
    for (const bool is_v6 : {false, true})
        for (const auto& protocol : igps_of(survey, near.first, is_v6))
            for (const auto& link : igp_links(inquiry, protocol, is_v6))
                if (link.near == near && link.far == far && !link.is_usable)
                    return why_link_is_unusable(inquiry, protocol, link, is_v6);
    for (const auto& peering : survey.peerings(near.first))
        if (peering.far.node == far.first && !peering.is_up())
            return why_session_is_down(inquiry, peering);
    constexpr std::uint64_t bfd_port = 3784;
    return filter_fault(inquiry, {near.first, far.first}, {.protocol = "udp", .port = bfd_port})
        .value_or(dead_end("both {} and {} ask for BFD", name_of(near), name_of(far)));
}

} // namespace netdryrun::explain
