#pragma once

#include "netdryrun/report/batch.hpp"

#include <boost/json/value.hpp>

namespace netdryrun::report {

/// What a report folder's summary holds: a batch, with each lab's report named and not included.
struct Summary {
    struct Lab {
        std::string config, lab;
        Status status = Status::error;
        bool cancelled = false;
        std::size_t passed = 0, failed = 0;
        Seconds duration{0};
        std::string file, sha256; ///< Of its report.
    };

    Status status = Status::error;
    std::string error, inconclusive_reason;
    std::string batch_id;
    Shard shard;
    std::size_t labs_in_all_shards = 0;
    Seconds duration{0};
    std::vector<Lab> labs;
};

boost::json::object summary_json(const Batch& batch);

/// Reads what `summary_json` wrote. Throws if the document is not a v1 summary.
Summary summary_from_json(const boost::json::value& document);

} // namespace netdryrun::report
