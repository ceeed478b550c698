#pragma once

#include "netdryrun/platform/intake.hpp"

namespace netdryrun::platform::linux_host {

/// Reads a listing of the kernel's routes, of any size, line by line as it arrives.
class LineListing : public Intake {
public:
    LineListing() : Intake(longest_whole) {}

    /// Runs `listing` so that `reader` gets what it prints on both its outputs.
    static Command command(const Command& listing, std::shared_ptr<LineListing> reader);

private:
    static constexpr std::size_t longest_whole = 32U << 10U, longest_line = 4096;

    // Both throw Unready.
    virtual void read_row(std::string_view line) = 0;
    virtual void read_end() {}

    void read(std::string_view piece) final;
    void finish() final;

    bool has_no_table_ = false, is_whole_ = false;
    std::uint64_t lines_ = 0;
    std::string line_;
};

/// What `ip` says of a table that has never had a route.
inline constexpr std::string_view no_table = "FIB table does not exist";

[[noreturn]] void refuse_too_many_routes();

} // namespace netdryrun::platform::linux_host
