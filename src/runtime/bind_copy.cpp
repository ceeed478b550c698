#include "netdryrun/runtime/bind_copy.hpp"

#include "netdryrun/topology/topology.hpp"

namespace netdryrun::runtime {
namespace {

constexpr std::uintmax_t largest_copy = std::uintmax_t{64} << 20U;
constexpr std::size_t most_copied_files = 10'000;

void open_to_all(const fs::path& path) {
    using fs::perms;
    const auto readable = perms::owner_read | perms::owner_write | perms::group_read | perms::others_read;
    const auto searchable = perms::owner_exec | perms::group_exec | perms::others_exec;
    fs::permissions(path, fs::is_directory(path) ? readable | searchable : readable, fs::perm_options::add);
}

} // namespace

bool can_copy_bind(const fs::path& source) {
    if (topology::is_kernel_path(source) || fs::is_other(source))
        return false;
    if (!fs::is_directory(source))
        return fs::file_size(source) <= largest_copy;
    std::uintmax_t bytes = 0;
    std::size_t files = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(source, error), end; !error && entry != end;
         entry.increment(error)) {
        const auto status = entry->symlink_status();
        bytes += fs::is_regular_file(status) ? entry->file_size() : 0;
        if (fs::is_other(status) || bytes > largest_copy || ++files > most_copied_files)
            return false;
    }
    return !error;
}

void copy_bind(const fs::path& source, const fs::path& destination) {
    if (!fs::is_directory(source)) {
        fs::copy_file(source, destination);
        open_to_all(destination);
        return;
    }
    fs::create_directory(destination);
    open_to_all(destination);
    for (const auto& entry : fs::directory_iterator(source)) {
        if (entry.is_symlink())
            fs::copy_symlink(entry, destination / entry.path().filename());
        else
            copy_bind(entry, destination / entry.path().filename());
    }
}

} // namespace netdryrun::runtime
