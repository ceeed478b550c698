#include "netdryrun/report/batch.hpp"
#include "netdryrun/report/json.hpp"
#include "netdryrun/report/summary.hpp"

#include <boost/json/parse.hpp>

#include <set>

namespace netdryrun::report {
namespace {

constexpr std::size_t largest_report = std::size_t{1} << 30U;

Batch::Entry read_entry(const fs::path& folder, const Summary::Lab& lab) {
    if (!is_plain_name(lab.file, "-_."))
        throw Error("'{}' is not the name of a report", lab.file);
    auto text = read_file(folder / lab.file, largest_report);
    if (sha256(text) != lab.sha256)
        throw Error("{} is not the report that the summary was written with", lab.file);
    auto report = report_from_json(boost::json::parse(text));
    report.stored_text = std::make_shared<std::string>(std::move(text));
    return {std::move(report), lab.file, lab.cancelled};
}

Batch read_shard(const fs::path& folder) {
    const auto summary =
        summary_from_json(boost::json::parse(read_file(folder / summary_file_name, largest_report)));
    if (summary.batch_id.empty())
        throw Error("its run did not finish");
    Batch shard{.id = summary.batch_id,
                .shard = summary.shard,
                .labs_in_all_shards = summary.labs_in_all_shards,
                .duration = summary.duration};
    for (const auto& lab : summary.labs)
        shard.labs.push_back(read_entry(folder, lab));
    if (summary.status > shard.status())
        throw Error("{}", summary.error.empty() ? "its summary disagrees with its reports" : summary.error);
    return shard;
}

class Merger {
public:
    void add(const fs::path& folder) {
        try {
            absorb(read_shard(folder), folder);
        } catch (const Error& error) {
            problems_.push_back(fmt::format("{}: {}", folder.string(), error.what()));
        } catch (const std::exception&) {
            problems_.push_back(
                fmt::format("{}: its summary or one of its reports is malformed", folder.string()));
        }
    }

    Batch finish() && {
        Strings missing;
        for (std::size_t index = 1; index <= count_ && missing.size() < 1000; ++index)
            if (!folders_.contains(index))
                missing.push_back(fmt::format("{}/{}", index, count_));
        if (!missing.empty())
            problems_.push_back("missing: shard " + join_some(missing, 10));
        std::set<std::string> distinct;
        for (const auto& lab : whole_.labs)
            distinct.insert(lab.file);
        if (problems_.empty() && (distinct.empty() || distinct.size() != whole_.labs_in_all_shards ||
                                  distinct.size() != whole_.labs.size()))
            problems_.push_back(fmt::format("the shards hold {}, but the batch has {}",
                                            counted(distinct.size(), "lab"), whole_.labs_in_all_shards));
        whole_.error = join(problems_, "\n");
        std::ranges::sort(whole_.labs, {}, &Batch::Entry::file);
        return std::move(whole_);
    }

private:
    void absorb(Batch part, const fs::path& folder) {
        if (folders_.empty()) {
            whole_.id = part.id;
            whole_.labs_in_all_shards = part.labs_in_all_shards;
            count_ = part.shard.count;
        } else if (part.id != whole_.id || part.shard.count != count_) {
            throw Error(
                "it is from another batch than {}: the files, the options or the number of shards differ",
                folders_.begin()->second.string());
        }
        if (const auto [first, is_new] = folders_.emplace(part.shard.index, folder); !is_new)
            throw Error("shard {}/{} is repeated; it is also in {}", part.shard.index, count_,
                        first->second.string());
        whole_.duration = std::max(whole_.duration, part.duration);
        std::ranges::move(part.labs, std::back_inserter(whole_.labs));
    }

    Batch whole_;
    std::size_t count_ = 0;
    std::map<std::size_t, fs::path> folders_;
    Strings problems_;
};

} // namespace

Batch merge(const std::vector<fs::path>& folders) {
    Merger merger;
    for (const auto& folder : folders)
        merger.add(folder);
    return std::move(merger).finish();
}

} // namespace netdryrun::report
