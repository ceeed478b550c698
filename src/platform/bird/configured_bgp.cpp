#include "netdryrun/platform/bird/configuration.hpp"

#include <fmt/format.h>

namespace netdryrun::platform::bird {
namespace {

using net::Setting;

/// The `import` and `export` statements that a route meets in turn, in one direction of one session.
using PolicyChain = std::vector<const Statement*>;

Value list_of_numbers(const std::vector<std::string_view>& texts, std::size_t parts) {
    Value::Items items;
    for (const auto text : texts) {
        Value item{Value::Kind::numbers};
        for (const auto part : split(text, ':')) {
            const auto number = to_number<std::uint32_t>(part);
            if (!number)
                return {};
            item.ranges.push_back({*number, *number});
        }
        if (item.ranges.size() == parts)
            items.push_back(std::move(item));
    }
    return Value::of_items(Value::Kind::list, std::move(items));
}

Interpreter::Variables attributes_of(const net::Announcement& route) {
    Interpreter::Variables attributes{{"bgp_path", list_of_numbers(words(route.as_path), 1)}};
    if (route.prefix)
        attributes["net"] = Value::of_prefix(*route.prefix);
    if (route.communities) {
        const std::vector<std::string_view> all(route.communities->begin(), route.communities->end());
        attributes["bgp_community"] = list_of_numbers(all, 2);
        attributes["bgp_large_community"] = list_of_numbers(all, 3);
    }
    if (!route.as_path.empty())
        attributes["source"] = Value::of_text("RTS_BGP");
    return attributes;
}

void take_attributes(const Interpreter::Variables& attributes, net::Announcement& route) {
    const auto texts_of = [&](const char* name) {
        Strings texts;
        if (const auto& list = or_empty(attributes, name).items)
            std::ranges::transform(*list, std::back_inserter(texts), &Value::str);
        return texts;
    };
    if (attributes.at("bgp_path").items)
        route.as_path = join(texts_of("bgp_path"), " ");
    route.communities.emplace();
    for (const auto* name : {"bgp_community", "bgp_large_community"}) {
        if (!or_empty(attributes, name).items)
            return route.communities.reset();
        for (auto& community : texts_of(name))
            route.communities->insert(std::move(community));
    }
}

class BgpReader {
public:
    explicit BgpReader(ConfigReading& reading) : reading_(reading), document_(reading.document()) {
        for (const auto& instance : reading.instances) {
            for (const auto& [channel, options] : instance.channels)
                ++table_users_[instance.table_of(channel)];
            if (instance.type == "pipe")
                for (const auto* end : {"table", "peer table"})
                    pipes_[instance.options.word_after(end)].push_back(&instance);
            if (instance.type == "static")
                note_static_routes(instance);
        }
    }

    void read() {
        for (const auto& instance : reading_.instances)
            if (instance.type == "bgp")
                add_session(instance);
        add_kernel_filters();
        // Where the other sessions have a filter, to have none is a choice too.
        for (const auto& [name, is_import] : open_policies_)
            reading_.config.policies.filters.at(name).is_selective = filtered_directions_.contains(is_import);
        if (const auto bgp = reading_.config.bgp.find(std::string(net::default_vrf));
            bgp != reading_.config.bgp.end())
            add_originations(bgp->second);
    }

private:
    void note_static_routes(const Instance& instance) {
        for (const auto* statement : instance.options.statements())
            if (const auto start = document_.after(*statement, "route"); start && !instance.channels.empty())
                (*static_owners_)[reading_.constant_at(*start)] = instance.name;
    }

    // Each may be spread over several statements: `neighbor 10.0.0.2; neighbor as 65002;`.
    std::pair<const Statement*, std::string> end_option(const Instance& instance, std::string_view end,
                                                        std::string_view keyword) const {
        std::pair<const Statement*, std::string> found;
        for (const auto* statement : instance.options.statements()) {
            const auto start = document_.after(*statement, end);
            for (auto i = start.value_or(statement->head_end); i < statement->head_end; ++i) {
                if (keyword.empty() && i == start && net::Address::parse(reading_.constant_at(i)))
                    found = {statement, reading_.constant_at(i)};
                else if (document_.at(i) == keyword)
                    found = {statement, reading_.constant_at(i + 1)};
                else if (keyword == "as" && is_one_of(document_.at(i), {"internal", "external"}))
                    found = {statement, std::string(document_.at(i))};
            }
        }
        return found;
    }

    void add_session(const Instance& instance) {
        const auto& options = instance.options;
        const auto vrf = options.word_after("vrf");
        auto& bgp = reading_.config.bgp[vrf.empty() ? std::string(net::default_vrf) : vrf];
        const auto address = end_option(instance, "neighbor", "").second;
        auto& neighbor = bgp.neighbors[address.empty() ? instance.name : address];
        if (const auto range = net::Prefix::parse(end_option(instance, "neighbor", "range").second))
            neighbor.listens_to.push_back(*range);

        auto& settings = neighbor.settings;
        if (const auto [statement, as] = end_option(instance, "local", "as");
            statement && bgp.line.text.empty())
            bgp.line = document_.line_of(*statement, as);
        else if (statement && as != bgp.line.value)
            settings.set(Setting::local_as, document_.line_of(*statement, as));
        if (const auto [statement, as] = end_option(instance, "neighbor", "as"); statement)
            settings.set(Setting::remote_as, document_.line_of(*statement, as));
        if (const auto [statement, source] = end_option(instance, "local", ""); statement)
            settings.set(Setting::source, document_.line_of(*statement, source));
        for (const auto& [opening, setting] : {std::pair{"disabled", Setting::shutdown},
                                               {"passive", Setting::passive},
                                               {"password", Setting::password},
                                               {"bfd", Setting::bfd},
                                               {"source address", Setting::source},
                                               {"multihop", Setting::multihop},
                                               {"ttl security", Setting::ttl_security},
                                               {"local role", Setting::role},
                                               {"enforce first as", Setting::enforces_first_as}})
            reading_.copy(options, opening, settings, setting);
        reading_.copy_router_id(instance, bgp.settings);
        reading_.copy(options, "rr cluster id", bgp.settings, Setting::cluster_id);
        for (const auto& [channel, channel_options] : instance.channels)
            add_family(instance, channel, address, neighbor.families[channel + "-unicast"]);
    }

    // As in `import limit 50 action warn`.
    bool only_warns(const Options& options, std::string_view opening) const {
        const auto* statement = options.find(opening);
        return statement && document_.at(statement->head_end - 1) == "warn";
    }

    void add_family(const Instance& instance, const std::string& channel, const std::string& address,
                    net::Settings& settings) {
        const auto& options = instance.channels.at(channel);
        for (const auto& [opening, setting] : {std::pair{"rr client", Setting::reflector_client},
                                               {"rs client", Setting::route_server_client},
                                               {"allow local as", Setting::allows_own_as}})
            reading_.copy(instance.options, opening, settings, setting);
        for (const auto& [opening, setting] : {std::pair{"next hop self", Setting::next_hop_self},
                                               {"receive limit", Setting::prefix_limit},
                                               {"import limit", Setting::prefix_limit},
                                               {"export limit", Setting::sent_prefix_limit}})
            if (!only_warns(options, opening))
                reading_.copy(options, opening, settings, setting);
        for (const bool is_import : {true, false}) {
            const auto chain = chain_of(instance, channel, is_import);
            const auto name = fmt::format("{} {} policy in protocol {}", channel,
                                          is_import ? "import" : "export", instance.name);
            Interpreter::Variables known;
            if (const auto from = net::Address::parse(address); from && is_import)
                known = {{"from", Value::of_address(*from)},
                         {"proto", Value::of_text(instance.name)},
                         {"source", Value::of_text("RTS_BGP")}};
            add_filter(name, chain, std::move(known));
            const bool is_open = std::ranges::all_of(
                chain, [this](auto* policy) { return policy && document_.word(*policy, 1) == "all"; });
            if (is_open)
                open_policies_.emplace_back(name, is_import);
            else
                filtered_directions_.insert(is_import);
            const auto* own = options.policy(is_import);
            settings.set(is_import ? Setting::filter_in : Setting::filter_out,
                         document_.line_of(own ? *own : *instance.statement, name));
        }
    }

    void add_kernel_filters() {
        auto& config = reading_.config;
        for (const std::string channel : {"ipv4", "ipv6"}) {
            const auto name = channel + " export policy to the kernel";
            const auto kernel = std::ranges::find_if(reading_.instances, [&](const Instance& each) {
                return each.type == "kernel" && each.channels.contains(channel) &&
                       !each.options.find("kernel table");
            });
            auto& use = config.install_filters[{channel + "-unicast", "any"}] = {.value = name};
            if (kernel == reading_.instances.end()) {
                config.policies.filters[name].run = [](net::Announcement& /*route*/) {
                    return net::Filter::Trace{.reason = "it has no kernel protocol for them"};
                };
                continue;
            }
            use = document_.line_of(*kernel->statement, name);
            add_filter(name, {kernel->channels.at(channel).policy(false)}, {});
        }
    }

    // Null stands for an `export none` that is not written.
    PolicyChain chain_of(const Instance& instance, const std::string& channel, bool is_import) const {
        PolicyChain chain;
        if (const auto* own = instance.channels.at(channel).policy(is_import); own || !is_import)
            chain.push_back(own);
        const auto table = instance.table_of(channel);
        if (const auto& pipes = or_empty(pipes_, table);
            pipes.size() == 1 && table_users_.at(table) == 1 && !is_one_of(table, {"master4", "master6"})) {
            // A pipe imports from its peer table.
            const auto& pipe = pipes.front()->options;
            if (const auto* policy = pipe.policy(is_import == (pipe.word_after("peer table") == table)))
                chain.insert(is_import ? chain.end() : chain.begin(), policy);
        }
        return chain;
    }

    void add_filter(const std::string& name, const PolicyChain& chain, Interpreter::Variables known) {
        auto run = [program = reading_.program, owners = static_owners_, chain,
                    known = std::move(known)](net::Announcement& route) -> net::Filter::Trace {
            auto attributes = known;
            attributes.merge(attributes_of(route));
            if (const auto owner = owners->find(route.prefix ? route.prefix->str() : "");
                owner != owners->end() && !attributes.contains("source"))
                attributes.insert(
                    {{"source", Value::of_text("RTS_STATIC")}, {"proto", Value::of_text(owner->second)}});
            Interpreter interpreter(*program, std::move(attributes));
            for (const auto* policy : chain) {
                if (!policy)
                    return {.reason = "its channel has no 'export', and so exports nothing"};
                if (!interpreter.apply(*policy))
                    break;
            }
            take_attributes(interpreter.attributes(), route);
            return chain.empty() ? net::Filter::Trace{.permits = true} : interpreter.trace();
        };
        reading_.config.policies.filters[name] = {true, std::move(run)};
    }

    // Whatever is in a table goes to BGP, if the export filter lets it.
    void add_originations(net::BgpConfig& bgp) const {
        using enum net::Origination::Kind;
        for (const auto& route : reading_.config.static_routes)
            bgp.families[net::family_of(route.prefix)].originations.push_back(
                {network, route.line, route.prefix});
        for (const auto& instance : reading_.instances) {
            for (const auto& [channel, options] : instance.channels) {
                const std::string ospf = channel == "ipv6" ? "ospf6" : "ospf";
                if (is_one_of(instance.type, {"direct", "ospf"}))
                    bgp.families[channel + "-unicast"].originations.push_back(
                        {redistribution, document_.line_of(*instance.statement,
                                                           instance.type == "ospf" ? ospf : "connected")});
            }
        }
    }

    using Owners = std::map<std::string, std::string>;

    ConfigReading& reading_;
    const Document& document_;
    std::map<std::string, int> table_users_;
    std::map<std::string, std::vector<const Instance*>> pipes_;          // By the table at either end.
    std::shared_ptr<Owners> static_owners_ = std::make_shared<Owners>(); // The protocol, by prefix.
    std::vector<std::pair<std::string, bool>> open_policies_;            // With whether it imports.
    std::set<bool> filtered_directions_;
};

} // namespace

void add_bgp(ConfigReading& reading) {
    BgpReader(reading).read();
}

} // namespace netdryrun::platform::bird
