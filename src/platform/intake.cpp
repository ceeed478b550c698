#include "netdryrun/platform/intake.hpp"

#include "netdryrun/platform/dialogue.hpp"

namespace netdryrun::platform {

bool Intake::take(std::string_view piece) {
    size_ += piece.size();
    hash_.add(piece);
    beginning_ += piece.substr(0, longest_whole_ - beginning_.size());
    try {
        if (complaint_.empty())
            read(piece);
    } catch (const Unready& unready) {
        complaint_ = unready.what();
    }
    return complaint_.empty();
}

Reply Intake::close(Reply reply) {
    constexpr std::size_t longest_excerpt = 512;
    if (!reply.succeeded()) {
        if (complaint_.empty() && reply.failure.empty())
            complaint_ = reply.complaint();
        return reply;
    }
    try {
        if (take(reply.output))
            finish();
    } catch (const Unready& unready) {
        complaint_ = unready.what();
    }
    reply.output = std::exchange(beginning_, {});
    if (size_ > longest_whole_) {
        reply.output = reply.output.substr(0, longest_excerpt);
        reply.output.shrink_to_fit();
        reply.output_bytes = size_;
        reply.output_sha256 = hash_.hex();
    }
    return reply;
}

} // namespace netdryrun::platform
