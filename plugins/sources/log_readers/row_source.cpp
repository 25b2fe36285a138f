// A CSV or JSONL file as a log: load all rows, group them by case, emit the traces.
#include <tbb/task_group.h>

#include "grouping/case_grouper.hpp"
#include "grouping/log_emitter.hpp"
#include "log_source.hpp"
#include "parsing/reader_context.hpp"
#include "parsing/rows/limits.hpp"
#include "rows/row_loader.hpp"
#include "storage/word_spool.hpp"

namespace knockon::log_readers {
namespace {

/// Peeks at complete lines. Throws if the first line exceeds `max_row_bytes`.
std::string_view peek_first_lines(io::Input& input, std::size_t min_size) {
    for (std::size_t size = min_size;; size *= 2) {
        const std::string_view start = input.peek(size);
        if (start.size() < size) return start;
        const std::size_t end = start.substr(0, size - 1).find_last_of("\r\n");
        if (end != std::string_view::npos) {
            return start.substr(0, end + 1 + start.substr(end).starts_with("\r\n"));
        }
        if (size > parsing::max_row_bytes)
            throw std::runtime_error{input.get_name() + ":1: " + parsing::long_row_message};
    }
}

parsing::RowFormat detect_and_validate_format(io::Input& input,
                                              parsing::FormatDetector detect_format,
                                              const parsing::ReaderOptions& options,
                                              Wanted wanted) {
    for (std::size_t size = parsing::row_sample_bytes;; size *= 8) {
        const bool can_grow =
            size < parsing::max_row_sample_bytes && input.peek(size).size() == size;
        parsing::RowFormat format =
            detect_format({peek_first_lines(input, size), input.get_name(), options, wanted,
                           [](std::string_view text) { return Symbol{text}.id(); }, can_grow});
        if (!format.plan->needs_larger_sample()) return format;
    }
}

class RowSource final : public LogSource {
public:
    RowSource(std::unique_ptr<io::Input> input, parsing::FormatDetector detect_format,
              const parsing::ReaderOptions& options, Context context)
        : context_{context},
          input_{std::move(input)},
          format_{detect_and_validate_format(*input_, detect_format, options, context.wanted())},
          validator_{input_->get_name(), format_.header_lines + 1, options.on_bad_row},
          grouper_{context.memory_budget(), std::bind_front(storage::make_word_spool, context)} {
        if (format_.more_columns == parsing::MoreColumns::never) {
            context.offer_columns(format_.plan->get_offered_columns());
        }
        context.note("columns: " + format_.plan->format_summary());
        context.count("title rows skipped", static_cast<std::int64_t>(format_.title_rows));
        std::string header(format_.header_bytes, '\0');
        input_->read(header);
        loader_.emplace(*input_, validator_, format_.make_parser,
                        std::bind_front(storage::make_word_spool, context), context.threads());
    }

    bool pull() override {
        if (loader_) {
            load_blocks();
        } else if (emitter_) {
            return emit_partitions();
        } else if (!grouper_.prepare_output()) {
            if (grouper_.has_spilled()) context_.detail("grouped by case in spools");
            emitter_.emplace(context_, *format_.plan, validator_.get_counters());
        }
        return true;
    }

private:
    void load_blocks() {
        const bool more = loader_->load_blocks(
            [&](const parsing::EventBlock& block) { grouper_.add(block.cases, block.records); },
            [&] { grouper_.refill_reserve(); });
        parsing::report_progress(context_, input_->get_progress());
        if (more) return;
        loader_.reset();
        validator_.report_summary(context_);
        if (grouper_.empty()) context_.warn(input_->get_name() + " has no events");
        if (format_.more_columns == parsing::MoreColumns::possible) {
            context_.offer_columns(format_.plan->get_offered_columns());
        }
    }

    /// Worker threads sort the next partitions while this thread runs the downstream stages.
    bool emit_partitions() {
        // At most 4, so that they are still in the CPU cache when they are emitted.
        std::vector<PartitionTraces> next(std::clamp<std::size_t>(context_.threads(), 1, 4));
        std::size_t count = 0;
        tbb::task_group sorting;
        sorting.run([&] {
            for (; count < next.size(); ++count) {
                std::optional<CasePartition> partition = grouper_.read_partition();
                if (!partition) break;
                sorting.run([&, slot = &next[count], unsorted = std::move(*partition)] {
                    *slot = PartitionTraces{unsorted};
                    if (format_.plan->has_times()) slot->sort_by_time(format_.plan->get_layout());
                });
            }
        });
        try {
            for (const PartitionTraces& traces : sorted_) emitter_->emit(traces);
        } catch (...) {
            sorting.wait();
            throw;
        }
        sorting.wait();
        sorted_ = std::move(next);
        if (count == 0) emitter_->report_conflicts();
        return count > 0;
    }

    Context context_;
    std::unique_ptr<io::Input> input_;
    parsing::RowFormat format_;
    parsing::RowValidator validator_;
    CaseGrouper grouper_;
    std::optional<RowLoader> loader_;
    std::optional<LogEmitter> emitter_;
    std::vector<PartitionTraces> sorted_;
};

}  // namespace

std::unique_ptr<LogSource> open_csv(std::unique_ptr<io::Input> input,
                                    const parsing::ReaderOptions& options, Context context) {
    return std::make_unique<RowSource>(std::move(input), parsing::detect_csv_format, options,
                                       context);
}

std::unique_ptr<LogSource> open_jsonl(std::unique_ptr<io::Input> input,
                                      const parsing::ReaderOptions& options, Context context) {
    return std::make_unique<RowSource>(std::move(input), parsing::detect_jsonl_format, options,
                                       context);
}

}  // namespace knockon::log_readers
