#include "netdryrun/workflow/pull/sources.hpp"

#include "netdryrun/check/check_file.hpp"
#include "netdryrun/check/search.hpp"
#include "netdryrun/platform/json.hpp"
#include "netdryrun/process/child.hpp"
#include "netdryrun/workflow/compare/git_tree.hpp"

#include <boost/json/parse.hpp>

namespace netdryrun::workflow {
namespace {

using runtime::images::Name;

// A folder with no check file in or below it may still have a topology.
std::vector<fs::path> labs_at(const std::string& path) {
    auto files = check::find_check_files({path}).files;
    if (!fs::exists(files.front()))
        files = {path};
    return files;
}

void note_images(const topology::Topology& topology, std::set<std::string>& images) {
    for (const auto& node : topology.nodes)
        if (platform::is_linux(node) && !node.image.empty())
            images.insert(Name::parse(node.image).str());
}

/// An image in an archive, with the names that it has there.
struct Archived {
    std::string place;
    Strings names;
};

std::vector<Archived> listed_by_docker(const platform::Json& manifest) {
    std::vector<Archived> images;
    for (const auto& entry : manifest.items()) {
        Archived image{fmt::format("docker-archive:{}:@{}", archive_link, images.size())};
        if (entry["RepoTags"].is_list())
            for (const auto& tag : entry["RepoTags"].items())
                image.names.push_back(tag.text());
        images.push_back(std::move(image));
    }
    return images;
}

std::vector<Archived> listed_by_oci(const platform::Json& index) {
    std::vector<Archived> images;
    for (const auto& entry : index["manifests"].items()) {
        const auto reference = entry["annotations"]["org.opencontainers.image.ref.name"].text();
        Archived image{fmt::format("oci-archive:{}:{}", archive_link, reference)};
        // Some tools make the reference a whole name, and others just the tag.
        if (auto name = entry["annotations"]["io.containerd.image.name"].text(); !name.empty())
            image.names = {std::move(name)};
        else if (reference.find_first_of(":/") != std::string::npos)
            image.names = {reference};
        images.push_back(std::move(image));
    }
    return images;
}

Task<std::vector<Archived>> list_archive(const std::string& archive, Stop stop) {
    constexpr Seconds longest_search{600};
    constexpr std::size_t largest_list = std::size_t{1} << 20U;
    if (!fs::is_regular_file(archive))
        throw Error("cannot read {}: {}", archive,
                    fs::exists(archive) ? "it is not a regular file" : "there is no such file");
    for (const std::string_view list : {"manifest.json", "index.json", "./manifest.json", "./index.json"}) {
        const process::Program tar{.argv = {"tar", "--extract", "--to-stdout", "--occurrence", "--file",
                                            fs::absolute(archive).string(), std::string(list)},
                                   .most_output = largest_list};
        const auto outcome = co_await process::run(tar, longest_search, stop);
        if (!outcome.failure.empty())
            throw Error("cannot read {}: {}", archive, outcome.failure);
        boost::system::error_code error;
        const auto document = boost::json::parse(outcome.output, error);
        if (!error && list.ends_with("manifest.json") && document.is_array())
            co_return listed_by_docker(platform::Json(document));
        if (!error && list.ends_with("index.json") && document.is_object())
            co_return listed_by_oci(platform::Json(document));
    }
    throw Error("{} is not a whole archive from 'docker save', nor an OCI one", archive);
}

} // namespace

Task<std::vector<ImageSource>> images_of_labs(const PullRequest& request, Stop stop) {
    auto options = request.load_options;
    options.allow_missing_files = true;
    std::set<std::string> images;
    for (const auto& path : request.paths) {
        GitTree earlier;
        if (!request.base.empty())
            co_await earlier.check_out(request.base, path, stop);
        for (const auto& file : labs_at(path)) {
            const auto lab = check::load_lab(file, options);
            note_images(lab.topology, images);
            if (request.base.empty())
                continue;
            const auto same = earlier.counterpart(lab.path);
            note_images(
                check::load_lab(fs::exists(same) ? same : earlier.counterpart(lab.topology.file), options)
                    .topology,
                images);
        }
    }
    std::vector<ImageSource> sources;
    for (const auto& image : images)
        sources.push_back({Name::parse(image)});
    co_return sources;
}

Task<std::vector<ImageSource>> images_in_archive(const PullRequest& request, Stop stop) {
    std::vector<Archived> images;
    try {
        images = co_await list_archive(request.archive, stop);
    } catch (const platform::Unready&) {
        throw Error("{} has a list of images that is not understood", request.archive);
    }
    if (images.empty())
        throw Error("{} holds no image", request.archive);
    if (!request.archive_name.empty()) {
        if (images.size() > 1)
            throw Error("--as names one image, and {} holds {}", request.archive, images.size());
        images.front().names = {request.archive_name};
    }
    std::vector<ImageSource> sources;
    for (const auto& image : images) {
        if (image.names.empty())
            throw Error("an image in {} has no name; give it the topology's with --as", request.archive);
        for (const auto& name : image.names)
            sources.push_back({Name::parse(name), image.place});
    }
    co_return sources;
}

} // namespace netdryrun::workflow
