#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace netdryrun::net {

/// An IPv4 or IPv6 address. Two spellings of one address are equal.
struct Address {
    bool is_v6 = false;
    std::array<std::uint8_t, 16> bytes{}; ///< IPv4 uses the first four.

    static std::optional<Address> parse(std::string_view text);

    std::string str() const;
    int bits() const { return is_v6 ? 128 : 32; }
    bool is_unspecified() const { return bytes == decltype(bytes){}; }
    bool is_link_local() const { return is_v6 && bytes[0] == 0xfe && (bytes[1] & 0xc0U) == 0x80; }
    bool is_loopback() const;
    /// Whether it is made from a MAC address, which a lab hands out afresh at each boot.
    bool is_generated() const { return is_v6 && bytes[11] == 0xff && bytes[12] == 0xfe; }
    /// Whether it means something only together with an interface.
    bool needs_zone() const {
        return is_link_local() || (is_v6 && bytes[0] == 0xff && (bytes[1] & 0xfU) <= 2);
    }

    auto operator<=>(const Address&) const = default;
};

/// A network: the host bits are always zero.
class Prefix {
public:
    Prefix() = default;
    Prefix(Address address, int length);

    /// Reads `address/length`, or a bare address as a host prefix.
    static std::optional<Prefix> parse(std::string_view text);

    const Address& address() const { return address_; }
    int length() const { return length_; }
    bool is_v6() const { return address_.is_v6; }
    std::string str() const;
    bool contains(const Address& address) const;

    /// The following prefix of the same length, unless the address space ends here.
    std::optional<Prefix> next() const;

    auto operator<=>(const Prefix&) const = default;

private:
    Address address_;
    int length_ = 0;
};

} // namespace netdryrun::net
