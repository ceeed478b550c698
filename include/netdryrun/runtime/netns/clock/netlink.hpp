#pragma once

#include "netdryrun/process/descriptor.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>

namespace netdryrun::runtime::netns::clock {

/// The start of `bytes` as one of the kernel's structures. What an older kernel does not send is zero.
template <class Value>
Value read_as(std::string_view bytes) {
    Value value{};
    std::ranges::copy(bytes.substr(0, sizeof value), reinterpret_cast<char*>(&value));
    return value;
}

template <class Value>
std::string_view bytes_of(const Value& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// The value of an attribute among these, or nothing.
std::string_view attribute(std::string_view attributes, unsigned type);

/// A socket to the kernel, in the network namespace that the caller was in when it was made.
class Netlink {
public:
    /// It hears the notifications of `groups`. Throws Error.
    explicit Netlink(int protocol, std::initializer_list<int> groups = {});

    int descriptor() const { return socket_.get(); }

    /// Gives `each` the header and the attributes of every entry of a table. Throws Error.
    template <class Header, class Request, class Each>
    void dump(std::uint16_t type, const Request& request, const Each& each) {
        dump_bytes(type, bytes_of(request), [&](std::string_view entry) {
            each(read_as<Header>(entry), entry.substr(std::min(entry.size(), sizeof(Header))));
        });
    }

    /// Asks for a change, whether or not the kernel makes it.
    void request(std::uint16_t type, std::string_view message);

    /// Drops the notifications that have come.
    void drain();

private:
    void send(std::uint16_t type, std::uint16_t flags, std::string_view message);
    void dump_bytes(std::uint16_t type, std::string_view request,
                    const std::function<void(std::string_view)>& each);

    process::Descriptor socket_;
};

} // namespace netdryrun::runtime::netns::clock
