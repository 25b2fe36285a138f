#include "block_support.hpp"

#include <optional>
#include <utility>

namespace knockon::filters {

void BlockSupport::add_trace(event_log::Sequence trace, const DependencyMatrix& matrix) {
    std::optional<Activity> run_block_id;
    std::uint32_t distinct_count = 0;
    for (const Activity activity : trace) {
        const DependencyMatrix::Block block = matrix.get_block(activity);
        const bool starts_run = std::exchange(run_block_id, block.id) != block.id;
        if (block.size <= 1) continue;
        if (block.id >= counts_.size()) counts_.resize(block.id + 1);
        if (activity >= last_run_.size()) last_run_.resize(activity + 1);
        if (starts_run) {
            ++run_number_;
            ++counts_[block.id].total;
            distinct_count = 0;
        }
        if (std::exchange(last_run_[activity], run_number_) == run_number_) continue;
        if (++distinct_count == block.size) ++counts_[block.id].complete;
    }
}

double BlockSupport::compute_support(DependencyMatrix::Block block) const {
    if (block.id >= counts_.size() || counts_[block.id].total == 0) return 0;
    return static_cast<double>(counts_[block.id].complete) / counts_[block.id].total;
}

}  // namespace knockon::filters
