// The event rows that a filter retains.
#pragma once

#include <knockon/builder.hpp>

namespace knockon::filters {

class RetainedRows final {
public:
    /// Call it for each row of a case, in order, with the case's `follows_gap`, initially false.
    /// A row is marked as bridged if it `is_bridged` in the input or its predecessor was removed.
    void add_if(bool is_retained, std::uint32_t row, bool is_bridged, bool& follows_gap) {
        if (is_retained) {
            rows_.push_back(row);
            bridged_.push_back(is_bridged || follows_gap ? 1 : 0);
        }
        follows_gap = !is_retained;
    }

    std::size_t size() const { return rows_.size(); }

    /// Fills `table`, whose rows are already added. It borrows from `source` and from this.
    void gather(Table source, TableBuilder& table) const;

    void clear() {
        rows_.clear();
        bridged_.clear();
    }

private:
    std::vector<std::uint32_t> rows_;
    std::vector<std::uint8_t> bridged_;
};

}  // namespace knockon::filters
