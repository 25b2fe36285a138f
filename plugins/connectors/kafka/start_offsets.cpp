#include "start_offsets.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace knockon::kafka {

MissingOffsets skip_missing_offsets(Offsets& offsets, const OffsetRanges& ranges) {
    constexpr int max_listed_partitions = 3;
    MissingOffsets missing;
    int partition_count = 0;
    for (auto& [partition, offset] : offsets) {
        const OffsetRange range = ranges.contains(partition) ? ranges.at(partition) : OffsetRange{};
        if (offset > range.end) {
            throw std::runtime_error{fmt::format(
                "the next offset of partition {} is {}, but the partition ends at {}: the topic "
                "was recreated or truncated. To read it from its start, specify another file with "
                "--checkpoint, and leave out the option `start`",
                partition, offset, range.end)};
        }
        if (offset >= range.first) continue;
        missing.count += range.first - offset;
        if (++partition_count <= max_listed_partitions) {
            missing.description +=
                fmt::format("{}offsets {} to {} of partition {}", partition_count > 1 ? ", " : "",
                            offset, range.first - 1, partition);
        }
        offset = range.first;
    }
    if (partition_count > max_listed_partitions) missing.description += ", and others";
    return missing;
}

}  // namespace knockon::kafka
