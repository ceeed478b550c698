#include "netdryrun/input/yaml_writer.hpp"

#include "netdryrun/base/error.hpp"

#include <yaml-cpp/emitter.h>

namespace netdryrun::input {
namespace {

// The emitter itself would leave `no` and `010` bare, for the next reader to take for false and 8.
bool stays_text(const std::string& text) {
    const bool may_be_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0 &&
                               !contains(text, "/") && std::ranges::count(text, '.') < 2;
    return is_plain_name(text, "-_./") && !may_be_number &&
           !is_one_of(lower(text), {"null", "true", "false", "yes", "no", "on", "off", "y", "n"});
}

void emit(const YamlValue& value, bool is_first, YAML::Emitter& out) {
    if (value.starts_paragraph)
        out << YAML::Newline;
    if (!value.comments.empty()) {
        if (!is_first)
            out << YAML::Newline;
        out << YAML::Comment(printable(join(value.comments, "\n")));
    }
    const bool is_map = value.kind == YamlValue::Kind::map;
    if (value.kind == YamlValue::Kind::null) {
        out << YAML::Null;
    } else if (is_map || value.kind == YamlValue::Kind::list) {
        out << (value.is_one_line || value.children.empty() ? YAML::Flow : YAML::Block)
            << (is_map ? YAML::BeginMap : YAML::BeginSeq);
        for (const auto& child : value.children)
            emit(child, &child == value.children.data(), out);
        out << (is_map ? YAML::EndMap : YAML::EndSeq);
    } else {
        out << (value.kind == YamlValue::Kind::quoted ? YAML::DoubleQuoted : YAML::Auto)
            << valid_utf8(value.text);
    }
    if (!value.remark.empty())
        out << YAML::Comment(one_line(value.remark));
}

YamlValue of_kind(YamlValue::Kind kind, std::string text = {}) {
    YamlValue value;
    value.kind = kind;
    value.text = std::move(text);
    return value;
}

} // namespace

YamlValue::YamlValue(std::string text)
    : kind(stays_text(text) ? Kind::plain : Kind::quoted), text(std::move(text)) {}

YamlValue YamlValue::plain(std::string text) {
    return of_kind(Kind::plain, std::move(text));
}

YamlValue YamlValue::quoted(std::string text) {
    return of_kind(Kind::quoted, std::move(text));
}

YamlValue YamlValue::list(const Strings& texts) {
    auto list = of_kind(Kind::list);
    list.children.assign(texts.begin(), texts.end());
    return list;
}

YamlValue YamlValue::map() {
    return of_kind(Kind::map);
}

YamlValue& YamlValue::with(std::string key, YamlValue value) {
    children.emplace_back(std::move(key));
    children.push_back(std::move(value));
    return *this;
}

YamlValue& YamlValue::on_one_line() {
    is_one_line = true;
    return *this;
}

std::string write_yaml(const YamlValue& document) {
    YAML::Emitter out;
    out.SetPreCommentIndent(1);
    emit(document, true, out);
    if (!out.good())
        throw Error("cannot write YAML: {}", out.GetLastError());
    // The emitter starts every comment at the margin. Those after the heading belong to a list's items.
    std::string text;
    bool in_heading = true;
    for (const auto line : split(out.c_str(), '\n')) {
        in_heading = in_heading && line.starts_with('#');
        text += fmt::format("{}{}\n", !in_heading && line.starts_with('#') ? "  " : "",
                            line == "# " ? "#" : line);
    }
    return text;
}

std::string flow_yaml(const Values& values) {
    const auto yaml_of = []<class Type>(const Type& value) -> YamlValue {
        if constexpr (std::same_as<Type, bool>)
            return YamlValue::plain(value ? "true" : "false");
        else if constexpr (std::same_as<Type, Strings>)
            return YamlValue::list(value);
        else
            return value;
    };
    auto map = YamlValue::map();
    for (const auto& [key, value] : values)
        map.with(key, std::visit(yaml_of, value));
    return std::string(trim(write_yaml(map.on_one_line())));
}

void YamlItems::add(YamlValue item) {
    if (std::exchange(item.starts_paragraph, false))
        text_ += '\n';
    auto list = YamlValue::list();
    list.children.push_back(std::move(item));
    const auto written = write_yaml(list);
    for (const auto line : lines(written))
        text_ += fmt::format("  {}\n", line);
    ++size_;
}

std::string write_yaml(YamlValue document, std::string key, const YamlItems& items) {
    auto text = write_yaml(document.with(std::move(key), YamlValue::list().on_one_line()));
    if (items.size() > 0)
        text.replace(text.rfind(':') + 1, std::string::npos, "\n").append(items.text());
    return text;
}

} // namespace netdryrun::input
