#pragma once

#include <utility>

#include <unistd.h>

namespace netdryrun::process {

/// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() { close(); }

    explicit operator bool() const { return number_ >= 0; }
    int get() const { return number_; }
    int release() { return std::exchange(number_, -1); }
    void close() {
        if (*this)
            ::close(release());
    }

private:
    int number_;
};

/// Both ends close on exec. Throws Error.
struct Pipe {
    Pipe();
    Descriptor reader, writer;
};

} // namespace netdryrun::process
