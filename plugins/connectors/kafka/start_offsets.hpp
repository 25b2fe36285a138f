// Compares a consumer's offsets with those that the brokers retain.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace knockon::kafka {

/// The next offset to read, by partition.
using Offsets = std::map<std::int32_t, std::int64_t>;

/// A partition retains the offsets from `first` to `end` - 1.
struct OffsetRange {
    std::int64_t first = 0;
    std::int64_t end = 0;
};

using OffsetRanges = std::map<std::int32_t, OffsetRange>;

enum class StartPosition : std::uint8_t { earliest, latest, committed };
enum class OnMissingOffsets : std::uint8_t { fail, skip };

struct MissingOffsets {
    std::int64_t count = 0;
    std::string description;  ///< Of the first partitions affected, for a message.
};

/// Advances each offset that retention has deleted to the first retained one. Throws if an offset
/// is beyond its partition's end, or its partition does not exist.
MissingOffsets skip_missing_offsets(Offsets& offsets, const OffsetRanges& ranges);

}  // namespace knockon::kafka
