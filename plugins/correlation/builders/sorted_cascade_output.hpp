// An output of `cascade_builder` for a bounded input: cascades in order of id, which is also the
// order of their start.
#pragma once

#include "cascade/closed_cascade.hpp"
#include "storage/sorted_rows.hpp"

namespace knockon::builders {

class SortedCascadeOutput final {
public:
    SortedCascadeOutput(Context context, std::size_t output, const cascade::OutlierStore& store)
        : context_{context}, output_{output}, store_{store} {}

    void add(cascade::ClosedCascade closed) { buffered_.push_back(std::move(closed)); }

    /// Copies the buffered cascades out of the store. Call it before the store is compacted.
    void spill_cascades();

    /// Emits `header`, then every cascade.
    void emit_all(const Batch& header);

private:
    struct IdOrder {
        explicit IdOrder(const Batch& cascades) : ids{cascades.root().column<std::int64_t>("id")} {}
        std::tuple<std::int64_t> operator()(std::uint32_t row) const { return {ids[row]}; }

        std::span<const std::int64_t> ids;
    };

    template <class Consume>
    void drain_buffer(Consume consume);

    Context context_;
    std::size_t output_;
    const cascade::OutlierStore& store_;
    std::vector<cascade::ClosedCascade> buffered_;
    std::optional<storage::SortedRows<IdOrder>> spilled_;
};

}  // namespace knockon::builders
