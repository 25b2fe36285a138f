// A file for libraries that read or write only by path.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace knockon::io {

inline std::string get_descriptor_path(int descriptor) {
    return "/proc/self/fd/" + std::to_string(descriptor);
}

/// Has no name in its directory, so it cannot outlive the process.
class TemporaryFile final {
public:
    TemporaryFile() {
        std::string path = directory_ + "/knockon-XXXXXX";
        descriptor_ = ::mkstemp(path.data());
        if (descriptor_ < 0) throw_last_error();
        ::unlink(path.c_str());
    }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() { ::close(descriptor_); }

    const std::string& get_directory() const { return directory_; }
    std::string get_path() const { return get_descriptor_path(descriptor_); }

    void write(std::string_view bytes) const {
        while (!bytes.empty()) {
            const auto size = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
            if (size < 0) throw_last_error();
            bytes.remove_prefix(size);
        }
    }

    [[noreturn]] void throw_last_error() const {
        const int error = errno;
        throw std::system_error{
            error, std::generic_category(),
            "cannot write a temporary file in " + directory_ + " (TMPDIR selects the directory)"};
    }

private:
    std::string directory_ = std::filesystem::temp_directory_path();
    int descriptor_ = -1;
};

}  // namespace knockon::io
