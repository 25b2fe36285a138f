// Stores batches in memory up to the run's budget, then on disk.
#pragma once

#include <knockon/wire.hpp>
#include <map>
#include <mutex>

#include "base/file_descriptor.hpp"
#include "engine/slab_pool.hpp"

namespace knockon::host {

/// The memory pool and the anonymous file shared by all spools of a run. Thread-safe.
class SpoolStore final {
public:
    /// The location of stored bytes.
    struct Extent {
        std::size_t size = 0;
        std::shared_ptr<const char> memory;  ///< Null if stored on disk.
        std::size_t offset = 0;              ///< File offset.
    };

    explicit SpoolStore(std::size_t memory) : memory_{memory} {}

    Extent store_bytes(std::string_view bytes);

    /// Returns the bytes of `extent`, using `buffer` if they are on disk.
    std::string_view load_bytes(const Extent& extent, std::string& buffer) const;

    /// Marks a file range for reuse. Punching a hole would take longer than the write did.
    void free_file_range(std::size_t offset, std::size_t size);

    std::size_t get_file_size() const { return file_size_; }

private:
    /// Returns the offset of `size` bytes in the best-fitting free range, or at the end of the
    /// file.
    std::size_t allocate_file_range(std::size_t size);

    SlabPool memory_;
    std::mutex file_mutex_;
    FileDescriptor file_;
    std::atomic<std::size_t> file_size_ = 0;
    std::multimap<std::size_t, std::size_t> free_ranges_;  // From size to offset.
};

class Spool final {
public:
    explicit Spool(SpoolStore& store) : store_{store} {}
    Spool(const Spool&) = delete;
    Spool& operator=(const Spool&) = delete;
    ~Spool();

    void append(const Batch& batch);
    std::size_t size() const { return entries_.size(); }

    /// Valid until the next call.
    Batch read(std::size_t index);

private:
    struct Entry {
        const KnockonType* type;
        SpoolStore::Extent extent;
    };

    SpoolStore& store_;
    std::vector<Entry> entries_;
    std::string buffer_;
    Decoder decoder_;
};

}  // namespace knockon::host
