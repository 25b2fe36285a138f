#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace knockon::test {

/// An in-memory regular file.
class MemoryFile final {
public:
    explicit MemoryFile(std::string_view bytes) : descriptor_{::memfd_create("log", MFD_CLOEXEC)} {
        if (::write(descriptor_, bytes.data(), bytes.size()) != std::ssize(bytes)) {
            throw std::logic_error{"cannot write a file in memory"};
        }
    }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile() { ::close(descriptor_); }

    std::string get_path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

private:
    int descriptor_;
};

}  // namespace knockon::test
