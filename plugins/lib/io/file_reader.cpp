#include "io/file_reader.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace knockon::io {

FileReader::FileReader(const std::string& path)
    : name_{path == "-" ? "standard input" : path},
      descriptor_{path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)} {
    if (descriptor_ < 0) throw_read_error(errno);
    struct stat status{};
    if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
        origin_ = std::min(::lseek(descriptor_, 0, SEEK_CUR), status.st_size);
        size_ = status.st_size - origin_;
    }
}

FileReader::~FileReader() {
    ::close(descriptor_);
}

std::size_t FileReader::read_some(std::span<char> buffer) {
    if (ended_ || buffer.empty()) return 0;
    const auto count = TEMP_FAILURE_RETRY(::read(descriptor_, buffer.data(), buffer.size()));
    if (count < 0) throw_read_error(errno);
    ended_ = count == 0;
    if (ended_) require_not_truncated();
    position_ += count;
    return count;
}

void FileReader::read(std::string& bytes, std::uint64_t size) {
    constexpr std::uint64_t max_growth = 1 << 20;
    std::size_t filled = 0;
    while (filled < size && !ended_) {
        const std::size_t target_size = std::min(size, filled + max_growth);
        if (bytes.size() < target_size) bytes.resize(target_size);
        filled += read_fully({bytes.data() + filled, target_size - filled});
    }
    bytes.resize(filled);
}

std::size_t FileReader::read_at(std::uint64_t offset, std::span<char> buffer) const {
    std::size_t filled = 0;
    while (filled < buffer.size()) {
        const auto rest = buffer.subspan(filled);
        const auto count = TEMP_FAILURE_RETRY(
            ::pread(descriptor_, rest.data(), rest.size(), origin_ + offset + filled));
        if (count < 0) throw_read_error(errno);
        if (count == 0) break;
        filled += count;
    }
    position_ = offset + filled;
    return filled;
}

bool FileReader::wait_until_readable(std::chrono::milliseconds timeout) const {
    pollfd request{descriptor_, POLLIN, 0};
    return ended_ || ::poll(&request, 1, static_cast<int>(timeout.count())) > 0;
}

void FileReader::require_not_truncated() const {
    struct stat status{};
    if (!size_ || ::fstat(descriptor_, &status) != 0) return;
    if (static_cast<std::uint64_t>(status.st_size) >= origin_ + *size_) return;
    throw std::runtime_error{
        fmt::format("{} was truncated from {} to {} bytes while it was read; run again on a copy",
                    name_, origin_ + *size_, status.st_size)};
}

void FileReader::throw_read_error(int error) const {
    throw std::runtime_error{
        fmt::format("cannot read {}: {}", name_, std::generic_category().message(error))};
}

std::string read_small_file(const std::string& path, std::size_t max_megabytes) {
    const std::size_t max_bytes = max_megabytes * 1'000'000;
    FileReader file{path};
    std::string bytes;
    file.read(bytes, max_bytes + 1);
    if (bytes.size() <= max_bytes) return bytes;
    throw std::runtime_error{fmt::format("cannot read {}: it is larger than the limit of {} MB",
                                         file.get_name(), max_megabytes)};
}

}  // namespace knockon::io
