#include "netdryrun/platform/bird/files.hpp"

#include "netdryrun/platform/dialogue.hpp"

#include <fnmatch.h>

namespace netdryrun::platform::bird {
namespace {

std::optional<Strings> start_in_script(std::string script) {
    std::ranges::replace_if(
        script,
        [](char c) {
            return contains(";&|()", {&c, 1});
        },
        '\n');
    std::erase_if(script, [](char c) { return c == '"' || c == '\''; });
    for (const auto line : lines(script)) {
        const auto parts = words(line);
        const auto program = std::ranges::find_if(parts, [](std::string_view word) {
            return !is_one_of(word, {"exec", "nohup", "setsid", "sudo", "then", "else", "do"});
        });
        // With -p it only reads its configuration.
        if (program != parts.end() && fs::path(*program).filename() == "bird" && !is_in("-p", parts))
            return Strings(program + 1, parts.end());
    }
    return std::nullopt;
}

std::optional<Strings> start_in_command(const topology::Node& node, const Strings& argv) {
    constexpr std::uintmax_t largest_script = 1U << 20U;
    auto script = join(argv, " ");
    for (std::size_t i = 1; i < argv.size(); ++i)
        if (is_one_of(argv[i - 1], {"-c", "-ec", "--"}))
            script += '\n' + fmt::format("{}", fmt::join(argv.begin() + static_cast<std::ptrdiff_t>(i),
                                                         argv.end(), " "));
    const auto written = script;
    for (const auto word : words(written))
        if (const auto file = word.starts_with('/') ? node.bound_file(word) : std::nullopt;
            file && file->extension() != ".conf" && fs::file_size(*file) < largest_script)
            script += '\n' + read_file(*file);
    return start_in_script(std::move(script));
}

std::vector<SourceFile> bound_files(const topology::Node& node, const std::string& pattern) {
    std::set<std::string> candidates{pattern};
    for (const auto& bind :
         pattern.find_first_of("*?[") == std::string::npos ? std::vector<topology::Bind>() : node.binds) {
        candidates.insert(bind.target);
        std::error_code error;
        if (is_within(pattern, bind.target))
            for (fs::recursive_directory_iterator entry(bind.source, error), end; entry != end;
                 entry.increment(error))
                candidates.insert(bind.target / entry->path().lexically_relative(bind.source));
    }
    std::vector<SourceFile> files;
    for (const auto& path : candidates)
        if (const auto file = node.bound_file(path);
            file && fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0)
            files.push_back({path, as_the_user_knows(*file), read_file(*file)});
    return files;
}

} // namespace

std::optional<Strings> start_by_cmd(const topology::Node& node) {
    return start_in_command(node, node.command);
}

std::optional<Strings> start_by_exec(const topology::Node& node) {
    for (const auto& line : node.exec)
        if (auto arguments = start_in_command(node, line.argv))
            return arguments;
    return std::nullopt;
}

std::string bound_config(const topology::Node& node) {
    Strings candidates;
    for (const auto& arguments : {start_by_cmd(node), start_by_exec(node)})
        for (std::size_t i = 1; arguments && i < arguments->size(); ++i)
            if ((*arguments)[i - 1].starts_with('-') && (*arguments)[i - 1].ends_with('c'))
                candidates.push_back((*arguments)[i]);
    candidates.insert(candidates.end(),
                      {std::string(default_config), "/etc/bird.conf", "/usr/local/etc/bird.conf"});
    for (const auto& bind : node.binds)
        if (fs::path(bind.target).filename() == "bird.conf")
            candidates.push_back(bind.target);
    const auto found =
        std::ranges::find_if(candidates, [&](auto& path) { return node.bound_file(path).has_value(); });
    return found == candidates.end() ? "" : *found;
}

Document written_document(const topology::Node& node) {
    return {bound_config(node), [&](const std::string& pattern) { return bound_files(node, pattern); }};
}

// A form feed comes before each file's name, and at the end.
Command print_files(const std::string& pattern) {
    return {
        {"sh", "-c",
         R"(IFS=; for f in $0; do [ ! -f "$f" ] || { printf '\f%s\n' "$f"; tr '\f' ' ' <"$f"; } || exit; done; printf '\f')",
         pattern}};
}

std::vector<SourceFile> printed_files(const Outcome& outcome) {
    if (!outcome.succeeded() || !outcome.output.starts_with('\f') || !outcome.output.ends_with('\f'))
        throw Unready("its configuration cannot be read: {}", one_line(outcome.failure + outcome.errors));
    std::vector<SourceFile> files;
    for (const auto part : split(outcome.output, '\f'))
        if (const auto end = part.find('\n'); end != std::string_view::npos)
            files.push_back({std::string(part.substr(0, end)), "", std::string(part.substr(end + 1))});
    return files;
}

} // namespace netdryrun::platform::bird
