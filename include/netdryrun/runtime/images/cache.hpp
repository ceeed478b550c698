#pragma once

#include "netdryrun/base/files.hpp"
#include "netdryrun/base/text.hpp"
#include "netdryrun/process/descriptor.hpp"
#include "netdryrun/runtime/images/name.hpp"

#include <map>

/// The user's unpacked images:
///
///     sha256-HASH/   an image: `root`, `config.json` and `size`
///     names/         a file for each name, with the digest that it stands for
///     drafts/        what is being unpacked or removed
///
/// An image comes and goes by one rename, so it is whole or absent. Whoever uses an image or a draft holds a
/// lock on its folder, and what has neither a lock nor a name is removed at the next change.
namespace netdryrun::runtime::images {

struct Image {
    std::string digest;
    fs::path root;
    std::map<std::string, std::string> environment;
    Strings entrypoint, cmd;
    std::string working_folder;
    process::Descriptor hold = process::Descriptor();
};

/// Keeps the image with this root in the cache, for as long as the descriptor is open.
process::Descriptor hold_image(const fs::path& root);

/// A folder in which to make an image. It goes with this object.
class Draft {
public:
    explicit Draft(fs::path folder);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    const fs::path& folder() const { return folder_; }
    /// Where the image's files and its OCI configuration are to go.
    fs::path root() const;
    fs::path config() const;

private:
    fs::path folder_;
    process::Descriptor hold_;
};

/// Every operation throws Error or a filesystem error when it fails.
class Cache {
public:
    struct Entry {
        std::string name, digest;
        std::uintmax_t bytes = 0;
    };

    /// The one below $XDG_CACHE_HOME, or else ~/.cache.
    Cache();
    explicit Cache(fs::path folder) : folder_(std::move(folder)) {}

    const fs::path& folder() const { return folder_; }

    std::optional<Image> find(const Name& name) const;
    std::vector<Entry> list() const;

    Draft begin_draft();
    void add(const Draft& draft, const Name& name, const std::string& digest);
    /// False if there is no image with that digest.
    bool give_name(const Name& name, const std::string& digest);
    /// Removes every image but those that a lab is running.
    void clear();

private:
    fs::path folder_of(const std::string& digest) const;
    fs::path file_of(const std::string& name) const;
    std::vector<Entry> entries() const;
    void write_name(const Name& name, const std::string& digest);
    void remove_unused();

    fs::path folder_;
};

} // namespace netdryrun::runtime::images
