#pragma once

#include "netdryrun/base/sha256.hpp"
#include "netdryrun/platform/command.hpp"

namespace netdryrun::platform {

/// Reads one command's output as it arrives, since there may be too much of it to hold.
class Intake {
public:
    /// Of output that is longer than `longest_whole`, the evidence is only the beginning and a hash.
    explicit Intake(std::size_t longest_whole) : longest_whole_(longest_whole) {}
    virtual ~Intake() = default;

    /// Takes the next piece. False if there is no use in going on.
    bool take(std::string_view piece);

    /// Takes the reply, whose output is what is left, and gives it back as evidence.
    Reply close(Reply reply);

    /// Why the output was refused, if it was.
    const std::string& complaint() const { return complaint_; }

private:
    // Both throw Unready.
    virtual void read(std::string_view piece) = 0;
    virtual void finish() = 0;

    std::size_t longest_whole_;
    std::uint64_t size_ = 0;
    Sha256 hash_;
    std::string beginning_, complaint_;
};

} // namespace netdryrun::platform
