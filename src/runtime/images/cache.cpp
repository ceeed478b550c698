#include "netdryrun/runtime/images/cache.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/platform/json.hpp"

#include <boost/json/parse.hpp>

#include <cstring>

#include <fcntl.h>
#include <sys/file.h>

namespace netdryrun::runtime::images {
namespace {

using process::Descriptor;

// None if the folder is not there, or with LOCK_NB if it is taken.
Descriptor lock_folder(const fs::path& folder, int mode) {
    Descriptor held(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    return held && flock(held.get(), mode) == 0 ? std::move(held) : Descriptor();
}

std::vector<fs::path> paths_in(const fs::path& folder) {
    std::error_code absent;
    return {fs::directory_iterator(folder, absent), {}};
}

// An image's own modes may keep its owner from reading or removing it, or lend the owner's rights to others.
// Gives the size.
std::uintmax_t hand_to_owner(const fs::path& path) {
    using fs::perms;
    const auto status = fs::symlink_status(path);
    const bool is_folder = fs::is_directory(status);
    if (!is_folder && !fs::is_regular_file(status))
        return 0;
    const auto wanted = (status.permissions() | (is_folder ? perms::owner_all : perms::owner_read)) &
                        ~(perms::set_uid | perms::set_gid);
    if (wanted != status.permissions())
        fs::permissions(path, wanted);
    std::uintmax_t bytes = is_folder ? 0 : fs::file_size(path) / fs::hard_link_count(path);
    if (is_folder)
        for (const auto& entry : paths_in(path))
            bytes += hand_to_owner(entry);
    return bytes;
}

void remove_draft(const fs::path& folder) noexcept {
    try {
        hand_to_owner(folder);
        fs::remove_all(folder);
    } catch (const fs::filesystem_error&) { // NOLINT(bugprone-empty-catch): the next change tries again.
    }
}

fs::path new_folder_in(const fs::path& parent) {
    auto name = (parent / "XXXXXX").string();
    fs::create_directory(parent);
    if (mkdtemp(name.data()) == nullptr)
        throw Error("cannot make a folder in {}: {}", parent.string(), std::strerror(errno));
    return name;
}

Image read_config(const fs::path& file) {
    const auto document = boost::json::parse(read_file(file));
    const auto config = platform::Json(document)["config"];
    const auto list = [&](std::string_view key) {
        Strings texts;
        if (config[key].is_list())
            for (const auto& item : config[key].items())
                texts.push_back(item.text());
        return texts;
    };
    Image image{
        .entrypoint = list("Entrypoint"), .cmd = list("Cmd"), .working_folder = config["WorkingDir"].text()};
    for (const auto& variable : list("Env"))
        if (const auto equals = variable.find('='); equals != std::string::npos)
            image.environment[variable.substr(0, equals)] = variable.substr(equals + 1);
    return image;
}

} // namespace

Descriptor hold_image(const fs::path& root) {
    return lock_folder(root.parent_path(), LOCK_SH);
}

Draft::Draft(fs::path folder) : folder_(std::move(folder)), hold_(lock_folder(folder_, LOCK_SH)) {
    fs::create_directory(root().parent_path());
}

Draft::~Draft() {
    remove_draft(folder_);
}

fs::path Draft::root() const {
    return folder_ / "image/root";
}

fs::path Draft::config() const {
    return folder_ / "image/config.json";
}

Cache::Cache() {
    const fs::path chosen = environment("XDG_CACHE_HOME"), home = environment("HOME");
    if (chosen.is_absolute() || home.is_absolute())
        folder_ = (chosen.is_absolute() ? chosen : home / ".cache") / "netdryrun/images";
}

fs::path Cache::folder_of(const std::string& digest) const {
    return folder_ / replace_all(digest, ":", "-");
}

fs::path Cache::file_of(const std::string& name) const {
    return folder_ / "names" / sha256(name);
}

std::vector<Cache::Entry> Cache::entries() const {
    std::vector<Entry> all;
    for (const auto& file : paths_in(folder_ / "names")) {
        const auto text = read_file(file);
        const auto parts = words(text);
        if (parts.size() != 2 || !is_digest(parts[1]) || file != file_of(std::string(parts[0])))
            continue;
        Entry entry{std::string(parts[0]), std::string(parts[1])};
        if (const auto size = folder_of(entry.digest) / "size"; fs::exists(size)) {
            entry.bytes = to_number<std::uintmax_t>(read_file(size)).value_or(0);
            all.push_back(std::move(entry));
        }
    }
    std::ranges::sort(all, {}, &Entry::name);
    return all;
}

std::vector<Cache::Entry> Cache::list() const {
    const auto turn = lock_folder(folder_, LOCK_SH);
    return turn ? entries() : std::vector<Entry>();
}

std::optional<Image> Cache::find(const Name& name) const {
    const auto turn = lock_folder(folder_, LOCK_SH);
    if (!turn)
        return std::nullopt;
    const auto known = entries();
    auto entry = std::ranges::find(known, name.str(), &Entry::name);
    if (entry == known.end())
        entry = std::ranges::find(known, name.digest, &Entry::digest);
    if (entry == known.end())
        return std::nullopt;
    auto image = read_config(folder_of(entry->digest) / "config.json");
    image.digest = entry->digest;
    image.root = folder_of(entry->digest) / "root";
    image.hold = hold_image(image.root);
    return image;
}

Draft Cache::begin_draft() {
    if (folder_.empty())
        throw Error("there is no place for images: set XDG_CACHE_HOME or HOME");
    std::error_code error;
    fs::create_directories(folder_ / "names", error);
    if (error)
        throw Error("cannot make the cache {}: {}", folder_.string(), error.message());
    fs::permissions(folder_, fs::perms::owner_all);
    const auto turn = lock_folder(folder_, LOCK_EX);
    remove_unused();
    return Draft(new_folder_in(folder_ / "drafts"));
}

void Cache::add(const Draft& draft, const Name& name, const std::string& digest) {
    const auto made = draft.root().parent_path();
    read_config(draft.config());
    if (!fs::is_directory(fs::symlink_status(draft.root())))
        throw Error("its root is not a folder");
    write_file(made / "size", std::to_string(hand_to_owner(draft.root())));
    const auto turn = lock_folder(folder_, LOCK_EX);
    if (!fs::exists(folder_of(digest))) // Another pull may have been quicker.
        fs::rename(made, folder_of(digest));
    write_name(name, digest);
}

bool Cache::give_name(const Name& name, const std::string& digest) {
    const auto turn = lock_folder(folder_, LOCK_EX);
    if (!turn || !fs::exists(folder_of(digest)))
        return false;
    write_name(name, digest);
    return true;
}

void Cache::write_name(const Name& name, const std::string& digest) {
    write_file(file_of(name.str()), fmt::format("{} {}\n", name.str(), digest));
    remove_unused();
}

void Cache::clear() {
    const auto turn = lock_folder(folder_, LOCK_EX);
    if (!turn)
        return;
    for (const auto& entry : entries())
        if (lock_folder(folder_of(entry.digest), LOCK_EX | LOCK_NB))
            fs::remove(file_of(entry.name));
    remove_unused();
}

void Cache::remove_unused() {
    const auto named = entries();
    for (const auto& folder : paths_in(folder_)) {
        const auto digest = replace_all(folder.filename().string(), "-", ":");
        if (is_digest(digest) && std::ranges::find(named, digest, &Entry::digest) == named.end() &&
            lock_folder(folder, LOCK_EX | LOCK_NB))
            fs::rename(folder, new_folder_in(folder_ / "drafts"));
    }
    for (const auto& draft : paths_in(folder_ / "drafts"))
        if (lock_folder(draft, LOCK_EX | LOCK_NB))
            remove_draft(draft);
}

} // namespace netdryrun::runtime::images
