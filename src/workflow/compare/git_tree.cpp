#include "netdryrun/workflow/compare/git_tree.hpp"

#include "netdryrun/base/error.hpp"
#include "netdryrun/process/child.hpp"

namespace netdryrun::workflow {
namespace {

constexpr Seconds git_limit{600};

// An index of its own keeps the user's as it is.
Task<std::string> git(fs::path folder, fs::path index, Strings arguments, std::string failure, Stop stop) {
    process::Program program{{"env", "GIT_INDEX_FILE=" + index.string(), "git", "-C", folder.string()}};
    program.argv.insert(program.argv.end(), arguments.begin(), arguments.end());
    const auto outcome = co_await process::run(program, git_limit, stop);
    if (!outcome.succeeded())
        throw Error("{}: {}", failure, outcome.complaint());
    co_return trim(outcome.output);
}

} // namespace

Task<> GitTree::check_out(std::string revision, fs::path path, Stop stop) {
    revision_ = std::move(revision);
    path = fs::absolute(path);
    const auto index = folder_.path() / "index";
    const auto start = fs::is_directory(path) ? path : path.parent_path();
    const Strings find_top{"rev-parse", "--show-toplevel"};
    const auto top_level = co_await git(start, index, find_top, "--base needs a git repository", stop);
    repository_ = fs::canonical(top_level);

    const Strings resolve{"rev-parse", "--verify", "--end-of-options", revision_ + "^{tree}"};
    const auto unknown =
        fmt::format("git does not have '{}'; a shallow clone must fetch it first", revision_);
    const auto tree = co_await git(repository_, index, resolve, unknown, stop);
    const Strings read{"read-tree", "--no-sparse-checkout", tree};
    const Strings write{"checkout-index", "--all", "--prefix=" + top().string() + "/"};
    co_await git(repository_, index, read, "git cannot read the revision", stop);
    co_await git(repository_, index, write, "git cannot check the revision out", stop);
}

fs::path GitTree::counterpart(const fs::path& path) const {
    const auto place = fs::weakly_canonical(fs::absolute(path));
    return place == repository_ || !is_within(place, repository_)
               ? top()
               : top() / place.lexically_relative(repository_);
}

std::string GitTree::relabelled(std::string_view text) const {
    return replace_all(replace_all(text, top().string() + "/", revision_ + ":"), top().string(), revision_);
}

} // namespace netdryrun::workflow
