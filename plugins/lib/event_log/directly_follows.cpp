#include "event_log/directly_follows.hpp"

#include <algorithm>

namespace knockon::event_log {

DirectlyFollows::DirectlyFollows(const Variants& log) {
    for (std::size_t variant = 0; variant < log.size(); ++variant) {
        add(log[variant], log.get_case_count(variant));
    }
}

void DirectlyFollows::add(Sequence sequence, std::int64_t case_count) {
    if (sequence.empty()) return;
    for (const Activity activity : sequence) {
        if (activity >= activity_counts_.size()) activity_counts_.resize(activity + 1);
        activity_counts_[activity].events += case_count;
    }
    activity_counts_[sequence.front()].starts += case_count;
    activity_counts_[sequence.back()].ends += case_count;
    for (std::size_t next = 1; next < sequence.size(); ++next) {
        pair_counts_.at(sequence[next - 1], sequence[next]) += case_count;
    }
}

std::vector<DirectlyFollows::Pair> DirectlyFollows::get_pairs() const {
    std::vector<Pair> pairs;
    pair_counts_.for_each([&](Activity from, Activity to, std::int64_t count) {
        pairs.push_back({from, to, count});
    });
    std::ranges::sort(pairs, {},
                      [](const Pair& pair) { return make_pair_key(pair.from, pair.to); });
    return pairs;
}

}  // namespace knockon::event_log
