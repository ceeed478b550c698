#pragma once

#include "netdryrun/platform/intake.hpp"
#include "netdryrun/platform/json.hpp"

#include <functional>

namespace netdryrun::platform {

/// Reads a JSON object with very many entries, and holds only one of them at a time.
class JsonListing final : public Intake {
public:
    /// The functions throw Unready for what they do not understand. `head` has the document's other members,
    /// as far as they have come, and the listing as an empty object.
    struct Terms {
        std::string member; ///< The one that holds the entries. If empty, the document itself does.
        std::function<void(const std::string& key, Json entry, Json head)> on_entry;
        std::function<void(Json head)> on_end; ///< Optional. It is called only for a whole document.
        std::uint64_t most_entries = 0;
        std::size_t longest_whole = 0; ///< As for any Intake.
    };

    explicit JsonListing(Terms terms);
    ~JsonListing() override;

private:
    class Parser;

    void read(std::string_view piece) override;
    void finish() override;

    std::unique_ptr<Parser> parser_;
};

} // namespace netdryrun::platform
