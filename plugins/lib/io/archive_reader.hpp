// Lists and reads the entries of a zip or tar archive. Extracts nothing under an entry's name.
#pragma once

#include <vector>

#include "io/input.hpp"

namespace knockon::io {

inline constexpr std::size_t max_archive_entries = 10'000;

/// Whether `input` starts as a zip or tar archive.
bool is_archive(Input& input);

/// Errors throw std::runtime_error with a message that names the input.
class ArchiveReader final {
public:
    struct Entry {
        std::string name;  ///< Printable UTF-8, with "/" as the separator.
        std::size_t index = 0;
    };

    /// `input` is unread and outlives the reader. Unless it is an uncompressed regular file, it is
    /// copied to an unnamed file in TMPDIR. Throws if the entries exceed its limit of expansion.
    explicit ArchiveReader(Input& input);
    ~ArchiveReader();

    const Input& get_input() const { return input_; }

    /// The regular files, in archive order.
    const std::vector<Entry>& get_entries() const { return entries_; }

    /// Invalidates the result of the previous call. The text is not yet decoded.
    std::unique_ptr<Input> open_entry(const Entry& entry);

private:
    class Cursor;

    Input& input_;
    std::unique_ptr<Cursor> cursor_;
    std::vector<Entry> entries_;
};

}  // namespace knockon::io
