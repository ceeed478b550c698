#include "netdryrun/workflow/pull/pull.hpp"

#include "netdryrun/platform/json.hpp"
#include "netdryrun/process/child.hpp"
#include "netdryrun/workflow/pull/sources.hpp"

#include <boost/json/parse.hpp>

#include <fstream>

namespace netdryrun::workflow {
namespace {

// Both tools end with the cause: skopeo as `time="…" level=fatal msg="…"`, and umoci after a mark.
std::string last_words_of_tool(const Outcome& outcome) {
    const auto said = lines(trim(outcome.errors));
    if (!outcome.failure.empty() || said.empty())
        return outcome.complaint();
    auto cause = trim(said.back());
    constexpr std::string_view lead = " msg=\"", mark = "⨯ ";
    if (const auto at = cause.find(lead); at != std::string_view::npos)
        cause = cause.substr(at + lead.size(), cause.rfind('"') - at - lead.size());
    cause.remove_prefix(cause.starts_with(mark) ? mark.size() : 0);
    return one_line(replace_all(cause, "\\\"", "'"), 600);
}

std::uintmax_t bytes_below(const fs::path& folder) {
    std::uintmax_t bytes = 0;
    std::error_code error, moved;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error))
        if (const auto size = entry->file_size(moved); !moved)
            bytes += size;
    return bytes;
}

/// One image's way into the cache. The tools work in a draft, and write nowhere else.
class ImagePull {
public:
    ImagePull(const ImageSource& source, runtime::images::Cache& cache, engine::Progress& progress, Stop stop)
        : source_(source), cache_(cache), draft_(cache.begin_draft()), progress_(progress),
          stop_(std::move(stop)) {}

    Task<> perform(const std::string& archive, Pulled& result) {
        if (!archive.empty())
            co_await bring_archive(archive);
        result.digest = co_await find_digest();
        if (cache_.give_name(source_.name, result.digest))
            co_return;

        progress_.enter((archive.empty() ? "fetching " : "reading ") + result.name);
        process::ChildStop fetched(stop_);
        auto fetching = process::finally(fetch(result.digest), [&] { fetched.request(); });
        co_await process::both(show_bytes(fetched.token()), std::move(fetching));

        progress_.enter("unpacking " + result.name);
        const Strings unpack{
            "umoci", "raw", "unpack", "--rootless", "--image", "layers:image", draft_.root().string()};
        co_await run_tool(unpack);
        const Strings ask_config{"skopeo", "inspect", "--config", "oci:layers:image"};
        const auto config = co_await run_tool(ask_config);
        write_file(draft_.config(), config);
        cache_.add(draft_, source_.name, result.digest);
        result.is_new = true;
    }

private:
    bool is_from_registry() const { return source_.in_archive.empty(); }
    bool needs_tls() const { return !source_.name.is_on_loopback(); }

    Task<std::string> run_tool(const Strings& argv) {
        constexpr Seconds longest_transfer{3600};
        if (!process::find_program(argv.front()))
            throw Error("{0} is not installed: run 'sudo apt-get install {0}'", argv.front());
        const auto folder = draft_.folder().string();
        process::Program program{{"env", "--chdir", folder, "XDG_DATA_HOME=" + folder}};
        program.argv.insert(program.argv.end(), argv.begin(), argv.end());
        auto outcome = co_await process::run(program, longest_transfer, stop_);
        if (!outcome.succeeded())
            throw Error("{}", last_words_of_tool(outcome));
        co_return std::move(outcome.output);
    }

    // skopeo 1.9 misreads an archive in gzip, though none of the other kinds.
    Task<> bring_archive(const std::string& archive) {
        const auto file = fs::absolute(archive);
        std::string magic(2, 0);
        std::ifstream(file).read(magic.data(), 2);
        const Strings expand{"sh", "-c", R"(gzip --decompress <"$0" >"$1")", file.string(),
                             std::string(archive_link)};
        if (magic == "\x1f\x8b")
            co_await run_tool(expand);
        else
            fs::create_symlink(file, draft_.folder() / archive_link);
    }

    Task<std::string> find_digest() {
        if (is_from_registry() && !source_.name.digest.empty())
            co_return source_.name.digest;
        Strings ask{"skopeo", "--tmpdir=.", "inspect", "--raw", source_.in_archive};
        if (is_from_registry())
            ask = {"skopeo", "inspect", "--raw", fmt::format("--tls-verify={}", needs_tls()),
                   "docker://" + source_.name.str()};
        const auto manifest = co_await run_tool(ask);
        if (!source_.in_archive.starts_with("docker-archive:"))
            co_return "sha256:" + sha256(manifest);
        // `docker save` keeps no registry's manifest. What Docker calls the image's ID stands in.
        const auto document = boost::json::parse(manifest);
        co_return platform::Json(document).at("config").at("digest").text();
    }

    // By digest, since the tag may move meanwhile. gzip is the one compression that every umoci takes.
    Task<> fetch(const std::string& digest) {
        const Strings copy{"skopeo",
                           "--tmpdir=.",
                           "copy",
                           "--remove-signatures",
                           "--dest-compress-format=gzip",
                           "--dest-compress-level=1",
                           fmt::format("--src-tls-verify={}", needs_tls()),
                           is_from_registry() ? fmt::format("docker://{}@{}", source_.name.repository, digest)
                                              : source_.in_archive,
                           "oci:layers:image"};
        co_await run_tool(copy);
    }

    Task<> show_bytes(Stop stop) {
        constexpr Seconds period{0.2};
        const auto phase = progress_.phase;
        while (!stop.stop_requested()) {
            progress_.phase =
                fmt::format("{}: {} MB", phase, bytes_below(draft_.folder() / "layers") / 1'000'000);
            co_await process::pause(period, stop);
        }
    }

    const ImageSource& source_;
    runtime::images::Cache& cache_;
    runtime::images::Draft draft_;
    engine::Progress& progress_;
    Stop stop_;
};

} // namespace

Task<> pull_images(const PullRequest& request, runtime::images::Cache& cache, engine::Progress& progress,
                   const std::function<void(const Pulled&)>& tell, Stop stop) {
    auto listing = request.archive.empty() ? images_of_labs(request, stop) : images_in_archive(request, stop);
    const auto sources = co_await std::move(listing);
    for (const auto& source : sources) {
        if (stop.stop_requested())
            co_return;
        Pulled result{source.name.str()};
        try {
            if (!source.name.is_valid())
                throw Error("that is not the name of an image");
            progress.enter("looking for " + result.name);
            ImagePull pull(source, cache, progress, stop);
            co_await pull.perform(request.archive, result);
        } catch (const std::exception& error) {
            result.error = error.what();
        }
        tell(result);
    }
}

} // namespace netdryrun::workflow
