#include "netdryrun/runtime/images/name.hpp"

#include "netdryrun/base/text.hpp"
#include "netdryrun/net/address.hpp"

namespace netdryrun::runtime::images {

Name Name::parse(std::string_view written) {
    Name name{.tag = "latest"};
    const auto at = written.find('@');
    auto repository = written.substr(0, at);
    if (const auto colon = repository.find_last_of(":/");
        colon != std::string_view::npos && repository[colon] == ':') {
        name.tag = repository.substr(colon + 1);
        repository = repository.substr(0, colon);
    }
    if (at != std::string_view::npos) {
        name.tag.clear();
        name.digest = written.substr(at + 1);
    }
    for (const std::string_view implied : {"index.docker.io/", "docker.io/", "library/"})
        if (repository.starts_with(implied))
            repository.remove_prefix(implied.size());
    name.repository = repository;
    return name;
}

bool Name::is_valid() const {
    return is_plain_name(repository, "-_./:") && (is_digest(digest) || is_plain_name(tag, "-_."));
}

bool Name::is_on_loopback() const {
    const auto host = repository.substr(0, repository.find_first_of(":/"));
    const auto address = net::Address::parse(host);
    return contains(repository, "/") && (host == "localhost" || (address && address->is_loopback()));
}

bool is_digest(std::string_view text) {
    constexpr std::string_view algorithm = "sha256:";
    constexpr std::size_t hash_length = 64;
    return text.starts_with(algorithm) && text.size() == algorithm.size() + hash_length &&
           text.find_first_not_of("0123456789abcdef", algorithm.size()) == std::string_view::npos;
}

} // namespace netdryrun::runtime::images
