#pragma once

#include "netdryrun/base/files.hpp"
#include "netdryrun/report/report.hpp"

namespace netdryrun::report {

inline constexpr std::string_view summary_file_name = "summary.json";

/// Part `index` of `count`, from 1.
struct Shard {
    std::size_t index = 1, count = 1;
};

/// The reports of one command.
struct Batch {
    struct Entry {
        Report report;
        std::string file;       ///< Its name in a report folder; none for a placeholder.
        bool cancelled = false; ///< By another lab's failure.
    };

    std::vector<Entry> labs;
    bool is_single = false; ///< One lab that was named by itself: its JSON is its own report.
    std::string id;         ///< The same for all shards of the same files and timers.
    Shard shard;
    std::size_t labs_in_all_shards = 0;
    std::string error; ///< About the batch as a whole.
    Seconds duration{0};

    static Batch of(Report report);

    /// The worst of its labs, leaving aside those that were cancelled.
    Status status() const;

    /// Makes the batch an error, and with it each lab that passed.
    void withdraw(const std::string& reason);

    /// "18 of 20 labs passed, 2 failed", or a single lab's own.
    std::string outcome() const;
};

/// A report as its file holds it.
std::string report_text(const Report& report);

/// Joins the report folders of a batch's shards. If they are not exactly all its shards, whole and
/// unaltered, the result has an error.
Batch merge(const std::vector<fs::path>& folders);

} // namespace netdryrun::report
