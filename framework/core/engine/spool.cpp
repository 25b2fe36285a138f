#include "engine/spool.hpp"

namespace knockon::host {

SpoolStore::Extent SpoolStore::store_bytes(std::string_view bytes) {
    if (std::shared_ptr<char> block = memory_.allocate(bytes.size())) {
        bytes.copy(block.get(), bytes.size());
        return {bytes.size(), std::move(block)};
    }
    const std::size_t offset = allocate_file_range(bytes.size());
    file_.write_at(offset, bytes);
    return {bytes.size(), nullptr, offset};
}

std::size_t SpoolStore::allocate_file_range(std::size_t size) {
    const std::lock_guard lock{file_mutex_};
    if (const auto free_range = free_ranges_.lower_bound(size); free_range != free_ranges_.end()) {
        const auto [block, offset] = *free_range;
        free_ranges_.erase(free_range);
        if (block > size) free_ranges_.emplace(block - size, offset + size);
        return offset;
    }
    if (!file_) {
        const char* configured = std::getenv("TMPDIR");
        // /tmp is often a tmpfs, which would use memory.
        const std::string directory =
            configured != nullptr && *configured != '\0' ? configured : "/var/tmp";
        file_ = FileDescriptor::create_anonymous(
            directory, 0600, "a temporary file in " + directory + " (TMPDIR sets the directory)");
    }
    return file_size_.fetch_add(size);
}

std::string_view SpoolStore::load_bytes(const Extent& extent, std::string& buffer) const {
    if (extent.memory) return {extent.memory.get(), extent.size};
    if (buffer.size() < extent.size) buffer.resize(extent.size);
    file_.read_at(extent.offset, {buffer.data(), extent.size});
    return {buffer.data(), extent.size};
}

void SpoolStore::free_file_range(std::size_t offset, std::size_t size) {
    const std::lock_guard lock{file_mutex_};
    if (size > 0) free_ranges_.emplace(size, offset);
}

Spool::~Spool() {
    // Coalesces adjacent extents into one free range.
    std::size_t first = 0;
    std::size_t end = 0;
    for (const auto& [type, extent] : entries_) {
        if (extent.memory) continue;
        if (extent.offset != end) {
            store_.free_file_range(first, end - first);
            first = extent.offset;
        }
        end = extent.offset + extent.size;
    }
    store_.free_file_range(first, end - first);
}

void Spool::append(const Batch& batch) {
    // Shared, since a stage may write to hundreds of spools at once.
    thread_local std::string bytes;
    bytes.clear();
    encode(batch, bytes, Symbols::as_numbers);
    entries_.push_back({&batch.type(), store_.store_bytes(bytes)});
}

Batch Spool::read(std::size_t index) {
    const auto& [type, extent] = entries_[index];
    return decoder_.decode(*type, store_.load_bytes(extent, buffer_), Symbols::as_numbers);
}

}  // namespace knockon::host
