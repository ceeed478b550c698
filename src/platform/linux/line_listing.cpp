#include "netdryrun/platform/linux/line_listing.hpp"

#include "netdryrun/net/table.hpp"
#include "netdryrun/platform/json.hpp"

namespace netdryrun::platform::linux_host {

Command LineListing::command(const Command& listing, std::shared_ptr<LineListing> reader) {
    // A shell that acts as a command line, since only that hands its output over as it comes.
    static const Cli shell{
        .argv =
            {"sh", "-c",
             R"(while read -r line; do printf '%s\n' "$line"; case $line in !*) ;; *) eval "$line" </dev/null; esac; done)"},
        .is_cut_off = [](std::string_view /*answer*/) { return false; }};
    auto command = Command::shell(listing.str() + " 2>&1; echo status $?");
    command.cli = &shell;
    command.intake = std::move(reader);
    return command;
}

void LineListing::read(std::string_view piece) {
    // Room for every route with many next hops.
    constexpr std::uint64_t most_lines = 64 * net::most_table_routes;
    for (auto end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n')) {
        line_ += piece.substr(0, end);
        has_no_table_ |= contains(line_, no_table);
        is_whole_ = line_ == "status 0";
        if (!has_no_table_ && !is_whole_)
            read_row(line_);
        ++lines_;
        line_.clear();
        piece.remove_prefix(end + 1);
    }
    line_ += piece;
    if (line_.size() > longest_line || lines_ > most_lines)
        refuse_too_many_routes();
}

void LineListing::finish() {
    if (!is_whole_ && !has_no_table_)
        not_understood("the kernel's routes are cut short");
    read_end();
}

void refuse_too_many_routes() {
    throw Unready("the kernel's table is past the limit of {} routes", net::most_table_routes);
}

} // namespace netdryrun::platform::linux_host
