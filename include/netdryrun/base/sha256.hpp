#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace netdryrun {

/// The hash of bytes that come piece by piece.
class Sha256 {
public:
    Sha256();

    void add(std::string_view bytes);
    /// Ends the hash.
    std::string hex();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

} // namespace netdryrun
