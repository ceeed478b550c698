#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace netdryrun {

namespace fs = std::filesystem;

/// The largest file that is read into memory unless the caller allows more.
inline constexpr std::size_t largest_input = std::size_t{32} << 20U;

/// Throws Error unless `path` is a readable regular file of at most `most` bytes.
std::string read_file(const fs::path& path, std::size_t most = largest_input);

/// Replaces `path` in one step, so that a reader sees the old content or all of the new. Throws Error.
void write_file(const fs::path& path, std::string_view content);

/// Whether `path` is a pipe or a device, such as /dev/stdout, which is written to and never replaced.
bool is_stream(const fs::path& path);

/// A file's next content, kept beside it until it is put in place, and otherwise removed. Throws Error.
class DraftFile {
public:
    DraftFile(fs::path path, std::string_view content);
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    ~DraftFile();

    void put_in_place();

private:
    fs::path path_, target_, draft_;
};

/// Whether `path` is `folder` or lies below it. Both must be canonical.
bool is_within(const fs::path& path, const fs::path& folder);

/// A canonical path, relative to the working folder if it lies below that.
std::string as_the_user_knows(const fs::path& file);

std::string sha256(std::string_view bytes);

/// Throws Error if the file cannot be read.
std::string sha256_of_file(const fs::path& path);

/// A private folder under the system's temporary one, removed with this object unless released.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const fs::path& path() const { return path_; }
    void release() { released_ = true; }

    static constexpr std::string_view name_prefix = "netdryrun-";

private:
    fs::path path_;
    bool released_ = false;
};

} // namespace netdryrun
