#pragma once

#include "netdryrun/net/query.hpp"
#include "netdryrun/platform/control.hpp"
#include "netdryrun/platform/dialogue.hpp"
#include "netdryrun/platform/image_start.hpp"
#include "netdryrun/platform/mistake.hpp"
#include "netdryrun/platform/startup.hpp"

namespace netdryrun::platform {

class Importer;

/// All that is known about one kind of router. It gives commands and reads their output, and runs nothing.
class Platform {
public:
    using Node = topology::Node;
    virtual ~Platform() = default;

    /// As `nodes.NAME.driver` has it.
    virtual std::string_view name() const = 0;
    /// False for a plain host.
    virtual bool routes() const { return true; }

    /// Whether the node's kind or image says that it runs this.
    virtual bool is_named_by(const Node& node) const = 0;
    /// Whether its files do.
    virtual bool is_configured_on(const Node& /*node*/) const { return false; }
    /// Whether those files are enough for checks. If not, the check file must name the driver.
    virtual bool is_proved_by_files() const { return false; }
    /// Whether its processes do.
    virtual bool is_running(const Processes& /*processes*/) const { return false; }
    /// Whether a process of this name is routing software, which must not die or restart during a run.
    virtual bool is_daemon(std::string_view process) const = 0;
    /// Whether this is a kind of its own that is an ordinary Linux container.
    virtual bool has_linux_kind(std::string_view /*kind*/) const { return false; }
    /// Whether this is a node key of its own.
    virtual bool has_key(const topology::OtherKey& /*key*/) const { return false; }

    /// The addresses that the node's files give to its interfaces.
    virtual std::set<net::Address> declared_addresses(const Node& /*node*/) const { return {}; }
    /// What the node's files say, each line with its place in them.
    virtual net::Configuration configuration(const topology::Topology& /*topology*/,
                                             const Node& /*node*/) const {
        return {};
    }
    /// The mistakes that someone could plausibly make in the node's files.
    virtual Mistakes mistakes(const topology::Topology& /*topology*/, const Node& /*node*/) const {
        return {};
    }
    /// The route protocols that it can report.
    virtual Strings protocols() const { return {}; }

    virtual bool answers(const net::Query& query) const = 0;
    /// Fills in the part of `state` that the query asks for. False while the dialogue waits for replies.
    /// Throws Unready if the node gives no usable state.
    virtual bool read(const net::Query& query, Dialogue& dialogue, net::NodeState& state) const = 0;

    /// Null if only its image can start it.
    virtual const Startup* startup() const { return nullptr; }
    /// For such a one. Null if the deploy waits for it, and nothing is known about what it refused.
    virtual const ImageStart* image_start() const { return nullptr; }
    /// Null if it can only be read.
    virtual const Control* control() const { return nullptr; }
    /// Null if no lab can be made from its configurations.
    virtual const Importer* importer() const { return nullptr; }
};

/// A platform that answers just those queries for which `Reader` has a call operator. A static
/// `Reader::covers` can rule out some queries of a type.
template <class Reader>
class PlatformReadBy : public Platform {
public:
    bool answers(const net::Query& query) const final {
        const auto is_covered = []<class Query>([[maybe_unused]] const Query& asked) -> bool {
            if constexpr (requires { Reader::covers(asked); })
                return Reader::covers(asked);
            else
                return std::invocable<Reader, Query>;
        };
        return std::visit(is_covered, query);
    }

    bool read(const net::Query& query, Dialogue& dialogue, net::NodeState& state) const final {
        const auto ask = [&]<class Query>(const Query& asked) -> bool {
            if constexpr (std::invocable<Reader, Query>)
                if (answers(query))
                    return Reader(dialogue, state)(asked);
            throw Unready("the {} driver cannot tell that", name());
        };
        return std::visit(ask, query);
    }
};

/// For a reader: keeps an answer that has come. False while it is awaited.
template <class Part, class Answer>
bool store(Part& part, Pending<Answer> answer) {
    if (answer)
        part = std::move(*answer);
    return answer.has_value();
}

} // namespace netdryrun::platform
