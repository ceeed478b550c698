#include "netdryrun/base/files.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/base/sha256.hpp"

#include <array>
#include <atomic>
#include <cstring>
#include <fstream>
#include <memory>

#include <unistd.h>

namespace netdryrun {
namespace {

std::ifstream open_regular(const fs::path& path) {
    std::error_code error;
    const auto status = fs::status(path, error);
    if (error)
        throw Error("cannot read {}: {}", path.string(), error.message());
    if (!fs::is_regular_file(status))
        throw Error("cannot read {}: it is not a regular file", path.string());
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
    return file;
}

bool write_in_place(const fs::path& path, std::string_view content) {
    std::ofstream file(path, std::ios::binary);
    file << content;
    file.close();
    return file.good();
}

Error write_failure(const fs::path& path, int cause) {
    return Error("cannot write {}: {}", path.string(), std::strerror(cause));
}

} // namespace

std::string read_file(const fs::path& path, std::size_t most) {
    auto file = open_regular(path);
    const auto size = fs::file_size(path);
    if (size > most)
        throw Error("{} is larger than the limit of {} MiB", path.string(), most >> 20U);
    std::string content(size, '\0');
    if (!file.read(content.data(), static_cast<std::streamsize>(size)))
        throw Error("cannot read {} to its end", path.string());
    return content;
}

void write_file(const fs::path& path, std::string_view content) {
    if (!is_stream(path))
        DraftFile(path, content).put_in_place();
    else if (!write_in_place(path, content))
        throw write_failure(path, errno);
}

bool is_stream(const fs::path& path) {
    std::error_code ignored;
    return fs::is_other(path, ignored);
}

DraftFile::DraftFile(fs::path path, std::string_view content) : path_(std::move(path)) {
    static std::atomic<unsigned> drafts = 0;
    std::error_code ignored;
    if (fs::is_directory(path_, ignored))
        throw write_failure(path_, EISDIR);
    target_ = fs::is_symlink(path_, ignored) ? fs::weakly_canonical(path_, ignored) : path_;
    draft_ = target_.parent_path() / fmt::format(".netdryrun-{}-{}.tmp", getpid(), ++drafts);
    fs::remove(draft_, ignored);
    if (!write_in_place(draft_, content)) {
        const int cause = errno;
        fs::remove(draft_, ignored);
        throw write_failure(path_, cause);
    }
}

DraftFile::~DraftFile() {
    std::error_code ignored;
    fs::remove(draft_, ignored);
}

void DraftFile::put_in_place() {
    if (std::rename(draft_.c_str(), target_.c_str()) != 0)
        throw write_failure(path_, errno);
}

bool is_within(const fs::path& path, const fs::path& folder) {
    const auto relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

std::string as_the_user_knows(const fs::path& file) {
    const auto here = fs::current_path();
    return (is_within(file, here) ? file.lexically_relative(here) : file).string();
}

std::string sha256(std::string_view bytes) {
    Sha256 hash;
    hash.add(bytes);
    return hash.hex();
}

std::string sha256_of_file(const fs::path& path) {
    auto file = open_regular(path);
    Sha256 hash;
    std::array<char, 16384> block{};
    while (file.read(block.data(), block.size()).gcount() > 0)
        hash.add({block.data(), static_cast<std::size_t>(file.gcount())});
    if (file.bad())
        throw Error("cannot read {} to its end", path.string());
    return hash.hex();
}

TemporaryFolder::TemporaryFolder() {
    auto name = (fs::canonical(fs::temp_directory_path()) / name_prefix).string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
        throw Error("cannot make a temporary folder {}: {}", name, std::strerror(errno));
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    if (!released_)
        fs::remove_all(path_, ignored);
}

} // namespace netdryrun
