// A number for each ordered pair of activities, 0 unless set.
#pragma once

#include "event_log/variants.hpp"

namespace knockon::event_log {

/// Pairs of activities below `dense_dimension` are stored in an array, the others in a hash map.
template <class Number>
class PairTable final {
public:
    Number get(Activity from, Activity to) const {
        if (is_dense(from, to)) return dense_[from * dense_dimension + to];
        const auto found = sparse_.find(make_pair_key(from, to));
        return found == sparse_.end() ? 0 : found->second;
    }

    Number& at(Activity from, Activity to) {
        return is_dense(from, to) ? dense_[from * dense_dimension + to]
                                  : sparse_[make_pair_key(from, to)];
    }

    /// Calls `visit(from, to, number)` for each nonzero entry, in unspecified order.
    template <class Visit>
    void for_each(Visit visit) const {
        for (Activity index = 0; index < dense_.size(); ++index) {
            if (dense_[index] != 0)
                visit(index / dense_dimension, index % dense_dimension, dense_[index]);
        }
        for (const auto& [key, number] : sparse_) {
            if (number == 0) continue;
            visit(static_cast<Activity>(key >> 32), static_cast<Activity>(key), number);
        }
    }

private:
    static constexpr Activity dense_dimension = 64;

    static bool is_dense(Activity from, Activity to) {
        return from < dense_dimension && to < dense_dimension;
    }

    std::vector<Number> dense_ = std::vector<Number>(dense_dimension * dense_dimension);
    boost::unordered_flat_map<std::uint64_t, Number> sparse_;
};

}  // namespace knockon::event_log
