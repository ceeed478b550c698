#include "netdryrun/net/address.hpp"

#include "netdryrun/base/text.hpp"

#include <arpa/inet.h>

namespace netdryrun::net {

std::optional<Address> Address::parse(std::string_view text) {
    Address address{.is_v6 = is_in(':', text)};
    if (is_in('\0', text) ||
        inet_pton(address.is_v6 ? AF_INET6 : AF_INET, std::string(text).c_str(), address.bytes.data()) != 1)
        return std::nullopt;
    return address;
}

std::string Address::str() const {
    std::array<char, INET6_ADDRSTRLEN> text{};
    return inet_ntop(is_v6 ? AF_INET6 : AF_INET, bytes.data(), text.data(), text.size());
}

bool Address::is_loopback() const {
    return is_v6 ? *this == parse("::1") : bytes[0] == 127;
}

Prefix::Prefix(Address address, int length) : address_(address), length_(length) {
    for (auto& byte : address_.bytes) {
        byte &= static_cast<std::uint8_t>(0xff00 >> std::clamp(length, 0, 8));
        length -= 8;
    }
}

std::optional<Prefix> Prefix::parse(std::string_view text) {
    const auto slash = text.find('/');
    const auto address = Address::parse(text.substr(0, slash));
    if (!address)
        return std::nullopt;
    if (slash == std::string_view::npos)
        return Prefix(*address, address->bits());
    const auto length = to_number<std::uint8_t>(text.substr(slash + 1));
    if (!length || *length > address->bits())
        return std::nullopt;
    return Prefix(*address, *length);
}

std::string Prefix::str() const {
    return address_.str() + "/" + std::to_string(length_);
}

bool Prefix::contains(const Address& address) const {
    return Prefix(address, length_) == *this;
}

std::optional<Prefix> Prefix::next() const {
    auto following = *this;
    for (int bit = length_ - 1; bit >= 0; --bit) {
        auto& byte = following.address_.bytes.at(static_cast<std::size_t>(bit / 8));
        const auto mask = static_cast<std::uint8_t>(0x80 >> (bit % 8));
        byte ^= mask;
        if ((byte & mask) != 0)
            return following;
    }
    return std::nullopt;
}

} // namespace netdryrun::net
