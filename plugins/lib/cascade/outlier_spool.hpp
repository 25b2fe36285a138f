#pragma once

#include <knockon/context.hpp>

#include "cascade/member_outlier.hpp"
#include "storage/word_spool.hpp"

namespace knockon::cascade {

/// Stores outliers in a spool, and so on disk beyond the memory limit, for random access.
class OutlierSpool final {
public:
    /// A contiguous range of stored outliers.
    struct Extent {
        std::size_t first = 0;
        std::size_t size = 0;
    };

    explicit OutlierSpool(Context context) : context_{context} {}

    Extent add(std::span<const MemberOutlier> outliers);
    std::vector<MemberOutlier> load_outliers(Extent extent);

private:
    void close_page();
    std::span<const MemberOutlier> read_page(std::size_t page_index);

    Context context_;
    std::unique_ptr<storage::WordSpool> spool_;
    std::size_t closed_page_count_ = 0;
    std::vector<MemberOutlier> open_page_;
    std::optional<std::size_t> cached_page_index_;
    std::vector<MemberOutlier> cached_page_;
};

}  // namespace knockon::cascade
