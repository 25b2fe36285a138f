#include "record_batches/batch_loader.hpp"

#include <tbb/parallel_pipeline.h>

#include "parsing/rows/text.hpp"

namespace knockon::log_readers {
namespace {

/// Small enough for a slice's values and events to stay in the core's own cache.
std::size_t compute_slice_rows(std::size_t column_count) {
    return std::max<std::size_t>(64, (12 << 10) / column_count);
}

RecordBatchStream open_required_columns(const RecordBatchTable& table,
                                        const parsing::EventPlan& plan, Context context) {
    const RecordBatchStream all_columns{table, {.batch_rows = 1}};
    std::vector<std::string> unsupported_names;
    for (const ArrowSchema* column : all_columns.get_columns()) {
        if (ColumnDecoder::is_supported(*column)) continue;
        unsupported_names.emplace_back(column->name != nullptr ? column->name : "");
    }
    if (!unsupported_names.empty()) {
        context.note("columns left out for their nested or unsupported type: " +
                     parsing::quote_names(unsupported_names));
    }
    const std::vector<int> supported = find_supported_columns(all_columns);
    std::vector<int> columns;
    for (const std::size_t index : find_required_columns(plan)) columns.push_back(supported[index]);
    return {table, {columns.data(), columns.size(), 2 * compute_slice_rows(columns.size())}};
}

}  // namespace

BatchLoader::BatchLoader(const RecordBatchTable& table, const parsing::EventPlan& plan,
                         const parsing::ReaderOptions& options, parsing::RowValidator& validator,
                         Context context)
    : validator_{validator},
      stream_{open_required_columns(table, plan, context)},
      slice_rows_{compute_slice_rows(stream_.get_columns().size())},
      line_breaks_(slice_rows_, '\n') {
    // Rows that another file has deferred would otherwise be overtaken.
    validator.require_resolved_date_order();
    const auto interners = parsing::Interners::make_with_activity_limit(
        [](std::string_view text) { return Symbol{text}.id(); });
    while (slots_.size() < std::clamp<std::size_t>(2 * context.threads(), 2, 16)) {
        slots_.push_back({BatchParser{stream_.get_columns(), plan, options, interners}});
    }
}

bool BatchLoader::load_blocks(const Consume& consume, const std::function<void()>& after_block) {
    constexpr std::size_t slices_per_call = 256;
    const std::size_t last_slice = slice_count_ + slices_per_call;
    bool has_more = true;

    // Slices are delivered in order, so at most `slots_.size()` consecutive ones are undelivered.
    const auto next_slice = [&](tbb::flow_control& control) -> SliceSlot* {
        if (slice_count_ < last_slice) has_more = advance_slice();
        if (slice_count_ == last_slice || !has_more) {
            control.stop();
            return nullptr;
        }
        SliceSlot& slot = slots_[slice_count_++ % slots_.size()];
        slot.slice = slice_;
        return &slot;
    };
    const auto parse = [&](SliceSlot* slot) {
        slot->block = &slot->parser.parse_slice(slot->slice, month_first_);
        return slot;
    };
    const auto deliver_in_order = [&](SliceSlot* slot) {
        deliver_block(*slot, consume);
        return slot;
    };
    const auto finish = [&](SliceSlot* /*slot*/) { after_block(); };
    using tbb::filter_mode;
    tbb::parallel_pipeline(
        slots_.size(),
        tbb::make_filter<void, SliceSlot*>(filter_mode::serial_in_order, next_slice) &
            tbb::make_filter<SliceSlot*, SliceSlot*>(filter_mode::parallel, parse) &
            tbb::make_filter<SliceSlot*, SliceSlot*>(filter_mode::serial_in_order,
                                                     deliver_in_order) &
            tbb::make_filter<SliceSlot*, void>(filter_mode::parallel, finish));

    if (!has_more) validator_.require_resolved_date_order();
    return has_more;
}

/// Returns false at the end of the table.
bool BatchLoader::advance_slice() {
    slice_.first_row += static_cast<std::int64_t>(slice_.row_count);
    if (!slice_.batch || slice_.first_row == slice_.batch->length) {
        slice_ = {stream_.read_batch()};
        if (!slice_.batch) return false;
    }
    slice_.row_count = std::min<std::size_t>(slice_rows_, slice_.batch->length - slice_.first_row);
    return true;
}

void BatchLoader::deliver_block(SliceSlot& slot, const Consume& consume) {
    validator_.validate_block(*slot.block, line_breaks_);
    month_first_ = validator_.is_month_first().value_or(false);
    if (deferred_slices_.empty() && validator_.has_resolved_dates(*slot.block)) {
        return accept_block(*slot.block, consume);
    }
    deferred_slices_.push_back(slot.slice);
    if (!validator_.is_month_first()) return;
    for (const RecordBatchSlice& slice : std::exchange(deferred_slices_, {})) {
        accept_block(slot.parser.parse_slice(slice, month_first_), consume);
    }
}

void BatchLoader::accept_block(const parsing::EventBlock& block, const Consume& consume) {
    validator_.accept_block(block);
    repeated_hours_.resolve_block(block);
    consume(block);
}

}  // namespace knockon::log_readers
