#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <utility>

namespace knockon::host {

/// An open file. Failures throw std::system_error with the file's display name.
class FileDescriptor final {
public:
    FileDescriptor() = default;

    /// Takes ownership of the result of open(), and throws if it is negative.
    FileDescriptor(int fd, std::string name);

    /// Creates an unlinked file in `directory`, which is freed however the process exits.
    static FileDescriptor create_anonymous(const std::filesystem::path& directory, unsigned mode,
                                           std::string name);

    FileDescriptor(FileDescriptor&& other) noexcept { *this = std::move(other); }
    FileDescriptor& operator=(FileDescriptor&& other) noexcept;
    ~FileDescriptor();

    int get_fd() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }

    void write(std::string_view bytes) const;
    void write_at(std::size_t offset, std::string_view bytes) const;
    void read_at(std::size_t offset, std::span<char> bytes) const;

    /// Waits until the contents and the metadata are durable.
    void sync_to_disk() const;

    std::size_t get_size() const;

    /// Reads up to `max_size` bytes that end at offset `end`.
    std::string read_before(std::size_t end, std::size_t max_size) const;

    /// Links an anonymous file as `path`, which must not exist and must be on the same file system.
    void link_as(const std::filesystem::path& path) const;

    /// Throws for `errno` if a system call's result is negative.
    void check_result(long result) const;

private:
    int fd_ = -1;
    std::string name_;
};

}  // namespace knockon::host
