#include "cascade/outlier_spool.hpp"

#include <array>
#include <cstring>

namespace knockon::cascade {
namespace {

/// Small, because loading a single outlier reads an entire page.
constexpr std::size_t outliers_per_page = 256;
constexpr std::size_t page_bytes = outliers_per_page * sizeof(MemberOutlier);
static_assert(std::is_trivially_copyable_v<MemberOutlier>);

}  // namespace

OutlierSpool::Extent OutlierSpool::add(std::span<const MemberOutlier> outliers) {
    const Extent extent{closed_page_count_ * outliers_per_page + open_page_.size(),
                        outliers.size()};
    for (const MemberOutlier& outlier : outliers) {
        open_page_.push_back(outlier);
        if (open_page_.size() == outliers_per_page) close_page();
    }
    return extent;
}

std::vector<MemberOutlier> OutlierSpool::load_outliers(Extent extent) {
    std::vector<MemberOutlier> outliers;
    outliers.reserve(extent.size);
    while (outliers.size() < extent.size) {
        const std::size_t next = extent.first + outliers.size();
        const auto remainder =
            read_page(next / outliers_per_page).subspan(next % outliers_per_page);
        const auto chunk =
            remainder.first(std::min(remainder.size(), extent.size - outliers.size()));
        outliers.insert(outliers.end(), chunk.begin(), chunk.end());
    }
    return outliers;
}

void OutlierSpool::close_page() {
    std::array<std::uint64_t, page_bytes / sizeof(std::uint64_t)> words;
    std::memcpy(words.data(), open_page_.data(), page_bytes);
    if (!spool_) spool_ = storage::make_word_spool(context_);
    spool_->append_block(words);
    ++closed_page_count_;
    open_page_.clear();
}

std::span<const MemberOutlier> OutlierSpool::read_page(std::size_t page_index) {
    if (page_index == closed_page_count_) return open_page_;
    if (std::exchange(cached_page_index_, page_index) != page_index) {
        const auto words = spool_->read_block(page_index);
        cached_page_.resize(outliers_per_page);
        std::memcpy(static_cast<void*>(cached_page_.data()), words.data(), page_bytes);
    }
    return cached_page_;
}

}  // namespace knockon::cascade
