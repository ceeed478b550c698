#include "netdryrun/platform/linux/linux.hpp"

namespace netdryrun::platform::linux_host {
namespace {

class PlainHost final : public PlatformReadBy<Reader> {
public:
    std::string_view name() const override { return "linux"; }
    bool routes() const override { return false; }
    bool is_named_by(const Node& node) const override { return has_linux_kind(node.kind); }
    bool is_daemon(std::string_view /*process*/) const override { return false; }
    bool has_linux_kind(std::string_view kind) const override { return kind == "linux"; }
    std::set<net::Address> declared_addresses(const Node& node) const override {
        return addresses_assigned_by(exec_text(node));
    }
    net::Configuration configuration(const topology::Topology& topology, const Node& node) const override {
        return {.commands = setup_commands(topology, node)};
    }
};

} // namespace

bool Reader::operator()(const net::ForwardingQuery& query) {
    const auto forwarding = read_forwarding(query.packet, dialogue_);
    if (forwarding)
        state_.forwarding[query.packet] = *forwarding;
    return forwarding.has_value();
}

bool Reader::operator()(const net::TrafficQuery& query) {
    auto traffic = read_traffic(query, dialogue_);
    if (traffic)
        state_.traffic.merge(*traffic);
    return traffic.has_value();
}

bool Reader::operator()(const net::CommandQuery& query) {
    auto command = Command::shell(query.line);
    command.is_users = true;
    const auto* reply = dialogue_.ask(command);
    if (!reply)
        return false;
    if (reply->did_not_start())
        throw Unready("the command did not run: {}", reply->complaint());
    state_.command = static_cast<const Outcome&>(*reply);
    return true;
}

const Platform& platform() {
    static const PlainHost host;
    return host;
}

} // namespace netdryrun::platform::linux_host
