// Reads the raw bytes of a file, a pipe or standard input.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "io/byte_stream.hpp"

namespace knockon::io {

/// Errors throw std::runtime_error with a message that names the input.
class FileReader final : public ByteStream {
public:
    /// The `path` "-" is standard input.
    explicit FileReader(const std::string& path);
    ~FileReader() override;

    std::size_t read_some(std::span<char> buffer) override;

    /// Replaces `bytes` with the next `size` bytes, or fewer at end of input. `bytes` grows only as
    /// data arrives, so `size` may come from untrusted input.
    void read(std::string& bytes, std::uint64_t size);

    /// Fills `buffer` from `offset`, up to end of file. Requires a regular file. Thread-safe.
    std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;

    /// Whether data or end of input is available within `timeout`.
    bool wait_until_readable(std::chrono::milliseconds timeout) const;

    /// The path, or "standard input".
    const std::string& get_name() const { return name_; }

    /// Returns nullopt unless the input is a regular file.
    std::optional<std::uint64_t> get_file_size() const { return size_; }

    /// The offset at which the most recent read ended.
    std::uint64_t get_position() const { return position_; }

private:
    void require_not_truncated() const;
    [[noreturn]] void throw_read_error(int error) const;

    std::string name_;
    int descriptor_ = -1;
    bool ended_ = false;
    std::uint64_t origin_ = 0;  ///< Standard input may be a partially read file.
    std::optional<std::uint64_t> size_;
    mutable std::atomic<std::uint64_t> position_ = 0;
};

/// Reads the entire file at `path`. Throws as FileReader does, and above `max_megabytes`.
std::string read_small_file(const std::string& path, std::size_t max_megabytes);

}  // namespace knockon::io
