// The lowest cost at which a search has reached each (position in the trace, state).
#pragma once

#include <array>

#include "alignment/state_space.hpp"

namespace knockon::discovery {

/// Most positions are reached in few states. The first four are stored in an array indexed by
/// position, for locality; only the others are hashed.
class MinCostTable final {
public:
    static constexpr std::uint32_t unreached = UINT32_MAX;

    void reset(std::size_t position_count) {
        inline_slots_.assign(position_count, {});
        // `clear` is linear in the bucket count, which one expensive trace can make very large.
        if (overflow_.bucket_count() > 64 * (overflow_.size() + 64)) {
            overflow_ = decltype(overflow_){};
        }
        if (!overflow_.empty()) overflow_.clear();
    }

    /// If the result is `unreached`, the caller must assign it before the next call.
    std::uint32_t& at(std::uint32_t position, StateSpace::State state) {
        for (Slot& slot : inline_slots_[position]) {
            if (slot.cost == unreached) slot.state = state;
            if (slot.state == state) return slot.cost;
        }
        return overflow_.try_emplace(event_log::make_pair_key(position, state), unreached)
            .first->second;
    }

private:
    struct Slot {
        StateSpace::State state = StateSpace::finished;
        std::uint32_t cost = unreached;
    };

    std::vector<std::array<Slot, 4>> inline_slots_;
    boost::unordered_flat_map<std::uint64_t, std::uint32_t> overflow_;
};

}  // namespace knockon::discovery
