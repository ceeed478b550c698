#include "netdryrun/platform/junos/element.hpp"

#include "netdryrun/platform/json.hpp"

#include <boost/json/basic_parser_impl.hpp>

namespace netdryrun::platform::junos {
namespace {

// What Boost.JSON's parser calls. Each object is an element, named by the key of the list that it is in.
class ElementBuilder {
public:
    using ErrorCode = boost::system::error_code;
    using Text = boost::json::string_view;
    static constexpr std::size_t max_object_size = -1, max_array_size = -1, max_key_size = -1,
                                 max_string_size = -1;

    Element whole;

    bool on_object_begin(ErrorCode& /*error*/) {
        open_.push_back({{.name = open_.empty() ? "document" : open_.back().key}});
        return true;
    }
    bool on_object_end(std::size_t /*size*/, ErrorCode& /*error*/) {
        auto element = std::move(open_.back().element);
        open_.pop_back();
        if (open_.empty())
            whole = std::move(element);
        else if (element.name != "attributes")
            open_.back().element.children.push_back(std::move(element));
        return true;
    }
    bool on_key(Text rest, std::size_t /*size*/, ErrorCode& /*error*/) {
        open_.back().key = finished(rest);
        return true;
    }
    bool on_string(Text rest, std::size_t /*size*/, ErrorCode& /*error*/) { return add_leaf(finished(rest)); }
    bool on_key_part(Text part, std::size_t /*size*/, ErrorCode& /*error*/) { return add_part(part); }
    bool on_string_part(Text part, std::size_t /*size*/, ErrorCode& /*error*/) { return add_part(part); }
    bool on_number_part(Text part, ErrorCode& /*error*/) { return add_part(part); }
    bool on_int64(std::int64_t /*value*/, Text rest, ErrorCode& /*error*/) {
        return add_leaf(finished(rest));
    }
    bool on_uint64(std::uint64_t /*value*/, Text rest, ErrorCode& /*error*/) {
        return add_leaf(finished(rest));
    }
    bool on_double(double /*value*/, Text rest, ErrorCode& /*error*/) { return add_leaf(finished(rest)); }

    static bool on_document_begin(ErrorCode& /*error*/) { return true; }
    static bool on_document_end(ErrorCode& /*error*/) { return true; }
    static bool on_array_begin(ErrorCode& /*error*/) { return true; }
    static bool on_array_end(std::size_t /*size*/, ErrorCode& /*error*/) { return true; }
    static bool on_bool(bool /*value*/, ErrorCode& /*error*/) { return true; }
    static bool on_null(ErrorCode& /*error*/) { return true; }
    static bool on_comment_part(Text /*part*/, ErrorCode& /*error*/) { return true; }
    static bool on_comment(Text /*rest*/, ErrorCode& /*error*/) { return true; }

private:
    bool add_part(Text part) {
        parts_.append(part.data(), part.size());
        return true;
    }
    std::string finished(Text rest) {
        add_part(rest);
        return std::exchange(parts_, {});
    }
    bool add_leaf(std::string_view text) {
        auto& [element, key] = open_.back();
        if (key == "data")
            element.text = trim(text);
        else
            element.children.push_back({key, std::string(trim(text))});
        return true;
    }

    struct Open {
        Element element;
        std::string key;
    };
    std::vector<Open> open_;
    std::string parts_;
};

// The last `message` is the nearest cause. The JSON around it can be broken.
std::string message_in(const Reply& reply) {
    std::string_view text = reply.output;
    const auto data = text.find("\"data\"", text.rfind("\"message\""));
    if (data == std::string_view::npos)
        return reply.complaint();
    const auto pieces = split(text.substr(data), '"');
    return pieces.size() > 3 ? one_line(pieces[3]) : reply.complaint();
}

// A virtual chassis adds a line such as {master:0}.
bool is_banner(std::string_view text) {
    return text.starts_with('{') && text.ends_with('}') &&
           is_plain_name(text.substr(1, text.size() - 2), ":-");
}

Element parse_document(const Reply& reply) {
    const auto text = trim(reply.output);
    if (!reply.succeeded() || !text.starts_with('{'))
        throw Unready("{}", reply.complaint());
    boost::json::parse_options options;
    options.max_depth = 64;
    boost::json::basic_parser<ElementBuilder> parser(options);
    boost::system::error_code error;
    const auto rest = trim(text.substr(parser.write_some(false, text.data(), text.size(), error)));
    if (error || parser.handler().whole["xnm:error"])
        throw Unready("{}", message_in(reply));
    if (!rest.empty() && !is_banner(rest))
        not_understood(rest);
    return std::move(parser.handler().whole);
}

} // namespace

std::vector<const Element*> Element::all(std::string_view child) const {
    std::vector<const Element*> found;
    for (const auto& each : children)
        if (each.name == child)
            found.push_back(&each);
    return found;
}

const Element& Element::operator[](std::string_view child) const {
    static const Element missing;
    const auto found = std::ranges::find(children, child, &Element::name);
    return found == children.end() ? missing : *found;
}

const Element& Element::at(std::string_view child) const {
    const auto& found = (*this)[child];
    if (!found)
        not_understood(fmt::format("it has no '{}'", child));
    return found;
}

std::optional<std::uint64_t> Element::number() const {
    const auto result = to_number<std::uint64_t>(text);
    if (*this && !result)
        not_understood(fmt::format("its {} is '{}'", name, text));
    return result;
}

Command show_command(std::string_view what) {
    return {{"cli", "-c", fmt::format("show {} | display json", what)}};
}

const Element& document(const Reply& reply) {
    return reply.digest<Element>([&] { return parse_document(reply); });
}

const Element& root(const Reply& reply, std::string_view name) {
    const auto& whole = document(reply);
    for (const auto* words : {&whole["output"], &whole["route-table-error"]["route-table-error-str"]})
        if (!whole[name] && !words->text.empty())
            throw Unready("{}", one_line(words->text));
    const auto& found = whole.at(name);
    if (whole.all(name).size() > 1 || found["xnm:error"] || found["error"] || found["route-table-error"] ||
        whole["error"] || whole["route-table-error"])
        throw Unready("{}", message_in(reply));
    return found;
}

bool says_not_running(const Reply& reply, std::string_view protocol) {
    const auto& text = document(reply)["output"].text;
    return text.starts_with(protocol) && text.ends_with(" is not running");
}

} // namespace netdryrun::platform::junos
