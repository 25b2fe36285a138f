#include "base/file_descriptor.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <system_error>

namespace knockon::host {

FileDescriptor::FileDescriptor(int fd, std::string name) : fd_{fd}, name_{std::move(name)} {
    check_result(fd);
}

FileDescriptor FileDescriptor::create_anonymous(const std::filesystem::path& directory,
                                                unsigned mode, std::string name) {
    int fd = open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    if (fd < 0 && errno == EOPNOTSUPP) {  // NFS lacks O_TMPFILE.
        const auto path = directory / fmt::format(".knockon-{:x}", std::random_device{}());
        fd = open(path.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
        if (fd >= 0) unlink(path.c_str());
    }
    return {fd, std::move(name)};
}

FileDescriptor& FileDescriptor::operator=(FileDescriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    std::swap(name_, other.name_);
    return *this;
}

FileDescriptor::~FileDescriptor() {
    if (fd_ >= 0) close(fd_);
}

void FileDescriptor::check_result(long result) const {
    if (result < 0)
        throw std::system_error{errno, std::generic_category(), "cannot write " + name_};
}

void FileDescriptor::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const long written = TEMP_FAILURE_RETRY(::write(fd_, bytes.data(), bytes.size()));
        check_result(written);
        bytes.remove_prefix(written);
    }
}

void FileDescriptor::write_at(std::size_t offset, std::string_view bytes) const {
    for (std::size_t byte_count = 0; byte_count < bytes.size();) {
        const long written =
            pwrite(fd_, bytes.data() + byte_count, bytes.size() - byte_count, offset + byte_count);
        check_result(written);
        byte_count += written;
    }
}

void FileDescriptor::read_at(std::size_t offset, std::span<char> bytes) const {
    for (std::size_t byte_count = 0; byte_count < bytes.size();) {
        const long read_count =
            pread(fd_, bytes.data() + byte_count, bytes.size() - byte_count, offset + byte_count);
        if (read_count <= 0) {
            throw std::system_error{read_count < 0 ? errno : EIO, std::generic_category(),
                                    "cannot read " + name_};
        }
        byte_count += read_count;
    }
}

void FileDescriptor::sync_to_disk() const {
    // Some file systems do not support fsync on a directory.
    if (const int result = fsync(fd_); result < 0 && errno != EINVAL) check_result(result);
}

std::size_t FileDescriptor::get_size() const {
    struct stat status{};
    check_result(fstat(fd_, &status));
    return status.st_size;
}

std::string FileDescriptor::read_before(std::size_t end, std::size_t max_size) const {
    std::string bytes(std::min(end, max_size), '\0');
    read_at(end - bytes.size(), bytes);
    return bytes;
}

void FileDescriptor::link_as(const std::filesystem::path& path) const {
    const std::string self = fmt::format("/proc/self/fd/{}", fd_);
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0) return;

    // An unlinked file, unlike one from O_TMPFILE, cannot be linked again.
    struct stat status{};
    check_result(fstat(fd_, &status));
    const FileDescriptor copy{
        open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, status.st_mode), name_};
    for (off_t offset = 0; offset < status.st_size;) {
        check_result(sendfile(copy.fd_, fd_, &offset, status.st_size - offset));
    }
    copy.sync_to_disk();
}

}  // namespace knockon::host
