#include "rows/row_loader.hpp"

#include <tbb/parallel_pipeline.h>

#include "parsing/rows/limits.hpp"

namespace knockon::log_readers {
namespace {

/// Small enough for a block's text, index and events to stay in the core's own cache.
constexpr std::size_t block_bytes = 160 << 10;

}  // namespace

RowLoader::RowLoader(io::Input& input, parsing::RowValidator& validator,
                     const parsing::RowParserFactory& make_parser,
                     storage::WordSpoolFactory make_spool, std::size_t threads)
    : input_{input},
      validator_{validator},
      make_spool_{std::move(make_spool)},
      slots_(std::clamp<std::size_t>(2 * threads, 2, 32)) {
    for (BlockSlot& slot : slots_) {
        slot.parser = make_parser();
        free_slots_.push_back(&slot);
    }
}

bool RowLoader::load_blocks(const Consume& consume, const std::function<void()>& after_block) {
    constexpr std::size_t blocks_per_call = 256;
    const std::size_t last_block = blocks_read_ + blocks_per_call;

    const auto next_block = [&](tbb::flow_control& control) -> BlockSlot* {
        if (ended_ || blocks_read_ == last_block) {
            control.stop();
            return nullptr;
        }
        ++blocks_read_;
        BlockSlot& slot = acquire_slot();
        read_block(slot);
        return &slot;
    };
    const auto parse = [&](BlockSlot* slot) {
        if (!slot->rows.empty()) parse_block(*slot);
        return slot;
    };
    const auto deliver_in_order = [&](BlockSlot* slot) {
        deliver_block(*slot, consume);
        return slot;
    };
    const auto finish = [&](BlockSlot* slot) {
        after_block();
        const std::scoped_lock lock{free_slots_mutex_};
        free_slots_.push_back(slot);
    };
    tbb::parallel_pipeline(
        slots_.size(),
        tbb::make_filter<void, BlockSlot*>(tbb::filter_mode::serial_in_order, next_block) &
            tbb::make_filter<BlockSlot*, BlockSlot*>(tbb::filter_mode::parallel, parse) &
            tbb::make_filter<BlockSlot*, BlockSlot*>(tbb::filter_mode::serial_in_order,
                                                     deliver_in_order) &
            tbb::make_filter<BlockSlot*, void>(tbb::filter_mode::parallel, finish));

    if (ended_) validator_.require_resolved_date_order();
    return !ended_;
}

/// Returns the most recently freed slot, which is most likely still in this thread's cache.
RowLoader::BlockSlot& RowLoader::acquire_slot() {
    const std::scoped_lock lock{free_slots_mutex_};
    BlockSlot& slot = *free_slots_.back();
    free_slots_.pop_back();
    return slot;
}

/// Leaves `slot.rows` empty if a row exceeds `max_row_bytes`.
void RowLoader::read_block(BlockSlot& slot) {
    std::string& buffer = slot.buffer;
    std::size_t filled = partial_row_.size();
    if (buffer.size() < filled) buffer.resize(filled);
    partial_row_.copy(buffer.data(), filled);

    std::size_t complete_size = 0;
    while (complete_size == 0 && filled <= parsing::max_row_bytes) {
        const std::size_t target_size =
            std::min(std::max(block_bytes, 2 * filled), parsing::max_row_bytes + 1);
        if (buffer.size() <= target_size + parsing::text_padding)
            buffer.resize(target_size + parsing::text_padding + 1);
        filled += input_.read({buffer.data() + filled, target_size - filled});
        ended_ = filled < target_size;
        if (ended_) buffer[filled++] = '\n';
        complete_size =
            ended_ ? filled : slot.parser->find_complete_rows_end({buffer.data(), filled});
    }
    ended_ = ended_ || complete_size == 0;
    slot.rows = {buffer.data(), complete_size};
    partial_row_.assign(buffer, complete_size, filled - complete_size);
}

void RowLoader::parse_block(BlockSlot& slot) {
    slot.column_order = column_order_.load();
    slot.parser->set_column_order(slot.column_order);
    slot.block = &slot.parser->parse(slot.rows, month_first_);
}

void RowLoader::accept_block(const parsing::EventBlock& block, const Consume& consume) {
    validator_.accept_block(block);
    repeated_hours_.resolve_block(block);
    consume(block);
}

void RowLoader::deliver_block(BlockSlot& slot, const Consume& consume) {
    if (slot.rows.empty()) validator_.fail_at_next_line(parsing::long_row_message);
    if (slot.column_order != column_order_.load()) parse_block(slot);
    column_order_.store(slot.parser->get_column_order());
    validator_.validate_block(*slot.block, slot.rows);
    month_first_ = validator_.is_month_first().value_or(false);
    if (!deferred_blocks_ && validator_.has_resolved_dates(*slot.block)) {
        return accept_block(*slot.block, consume);
    }
    if (!deferred_blocks_) deferred_column_order_ = slot.column_order;
    defer_block(slot.rows);
    if (validator_.is_month_first()) replay_deferred_blocks(*slot.parser, consume);
}

void RowLoader::defer_block(std::string_view rows) {
    if (!deferred_blocks_) deferred_blocks_ = make_spool_();
    // The sum of word counts cannot overflow, unlike that of byte counts.
    std::vector<parsing::Word> chunk(2 + rows.size() / sizeof(parsing::Word) +
                                     parsing::count_words(parsing::text_padding));
    chunk[0] = rows.size();
    std::memcpy(&chunk[1], rows.data(), rows.size());
    deferred_blocks_->append_block(chunk);
}

void RowLoader::replay_deferred_blocks(parsing::RowParser& parser, const Consume& consume) {
    parser.set_column_order(deferred_column_order_);
    for (std::size_t index = 0;; ++index) {
        const auto chunk = deferred_blocks_->read_block(index);
        if (chunk.empty()) break;
        const std::string_view rows{reinterpret_cast<const char*>(&chunk[1]), chunk[0]};
        accept_block(parser.parse(rows, month_first_), consume);
    }
    deferred_blocks_.reset();
}

}  // namespace knockon::log_readers
