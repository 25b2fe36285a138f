#include "contingency_table.hpp"

#include "event_log/variants.hpp"

namespace knockon::evaluation {

void ContingencyTable::add(Group left, Group right) {
    if (left) left_pairs_.add(*left);
    if (right) right_pairs_.add(*right);
    if (left && right) {
        joint_pairs_.add(event_log::make_pair_key(*left, *right));
        ++shared_count_;
    } else if (left) {
        ++left_only_count_;
    } else if (right) {
        ++right_only_count_;
    }
}

std::optional<double> ContingencyTable::compute_adjusted_rand_index() const {
    const auto item_count =
        static_cast<double>(shared_count_ + left_only_count_ + right_only_count_);
    if (item_count == 0) return std::nullopt;
    const auto both = static_cast<double>(joint_pairs_.pair_count);
    const auto left = static_cast<double>(left_pairs_.pair_count);
    const auto right = static_cast<double>(right_pairs_.pair_count);
    if (both == left && both == right) return 1;
    const double expected = left * right / (item_count * (item_count - 1) / 2);
    return (both - expected) / ((left + right) / 2 - expected);
}

}  // namespace knockon::evaluation
