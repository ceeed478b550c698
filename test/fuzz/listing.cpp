// The input is a listing. Read in pieces, it must be accepted only if it is one JSON object, and with the
// entries that it has when it is parsed whole.
#include "netdryrun/platform/json_listing.hpp"

#include <boost/json/parse.hpp>

#include <set>

namespace {

using namespace netdryrun;

void compare_readings(std::string_view text, const std::string& member, std::size_t piece) {
    std::set<std::string> keys;
    platform::JsonListing listing(
        {.member = member,
         .on_entry = [&](const std::string& key, platform::Json, platform::Json) { keys.insert(key); },
         .most_entries = text.size()});
    auto rest = text;
    for (; rest.size() > piece; rest.remove_prefix(piece))
        listing.take(rest.substr(0, piece));
    listing.close({{.output = std::string(rest)}});

    boost::json::error_code error;
    const auto whole = boost::json::parse(text, error);
    const bool is_accepted = listing.complaint().empty();
    if (member.empty() ? is_accepted != whole.is_object() : is_accepted && !whole.is_object())
        std::abort();
    if (!is_accepted)
        return;
    const auto entries = (member.empty() ? platform::Json(whole) : platform::Json(whole)[member]).members();
    // A member that is repeated adds its entries, where parsing it whole keeps only the last.
    if (member.empty() && entries.size() != keys.size())
        std::abort();
    for (const auto& [key, entry] : entries)
        if (!keys.contains(key))
            std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    for (const auto* member : {"", "routes"})
        for (const std::size_t piece : {1U, 7U, 4096U})
            compare_readings({data, size}, member, piece);
    return 0;
}
