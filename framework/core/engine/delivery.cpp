#include "engine/delivery.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/batch_check.hpp"
#include "engine/batch_slice.hpp"
#include "engine/conversion.hpp"

namespace knockon::host {
namespace {

/// `observe` or `process`.
using BatchMethod = decltype(&KnockonStageMethods::process);

bool is_deferred(Input& input) {
    if (!input.deferred) {
        const auto is_pending = [](const Input& in) {
            return in.has_priority() && !in.has_ended();
        };
        input.deferred =
            !input.has_priority() && std::ranges::any_of(input.stage->inputs, is_pending);
    }
    return *input.deferred;
}

bool is_replayed(Input& input) {
    return is_deferred(input) || input.stage->is_observing(input);
}

void call_batch_method(Input& input, BatchMethod method, const Batch& batch) {
    const ConvertedBatch converted{batch, input, method == &KnockonStageMethods::process};
    input.stage->call(method, input.get_index(), converted.get_abi());
}

void deliver_batch(Output& output, const Batch& batch) {
    bool needs_spool = false;
    for (Input* input : output.readers) {
        needs_spool |= is_replayed(*input);
        if (is_deferred(*input)) continue;
        call_batch_method(*input,
                          input->stage->is_observing(*input) ? &KnockonStageMethods::observe
                                                             : &KnockonStageMethods::process,
                          batch);
    }
    if (!needs_spool) return;
    if (!output.spool) output.spool = std::make_unique<Spool>(output.stage->run.spools);
    output.spool->append(batch);
}

void replay_spool(Input& input, BatchMethod method) {
    Spool* spool = input.source->spool.get();
    for (std::size_t i = 0; spool != nullptr && i < spool->size(); ++i) {
        input.stage->run.observer.on_progress(input.stage->name, i, spool->size());
        call_batch_method(input, method, spool->read(i));
    }
}

/// Subtracts the time spent in downstream stages from the emitter's elapsed time.
class DownstreamTimer final {
public:
    explicit DownstreamTimer(Stage& emitter) : emitter_{emitter} {}
    DownstreamTimer(const DownstreamTimer&) = delete;
    DownstreamTimer& operator=(const DownstreamTimer&) = delete;
    ~DownstreamTimer() { emitter_.elapsed_time -= std::chrono::steady_clock::now() - start_time_; }

private:
    Stage& emitter_;
    std::chrono::steady_clock::time_point start_time_ = std::chrono::steady_clock::now();
};

/// Adds `batch` to the output's row counts. Returns false if it has neither rows nor columns.
bool count_rows(Output& output, const Batch& batch) {
    bool has_content = false;
    for (std::size_t i = 0; i < output.rows.size(); ++i) {
        const Table table = batch.table(i);
        output.rows[i] += table.size();
        has_content |= table.size() > 0 || !table.columns().empty();
        if (!output.stage->is_source()) continue;
        for (const KnockonColumn& column : table.columns()) {
            output.stage->columns_seen.insert(column.name);
        }
    }
    return has_content;
}

}  // namespace

void emit_batch(Output& output, const KnockonBatch* batch) {
    Stage& stage = *output.stage;
    try {
        check_batch(batch, *output.type);
    } catch (const std::runtime_error& violation) {
        throw std::runtime_error{fmt::format("{} emitted a malformed batch: {}",
                                             stage.component->file.string(), violation.what())};
    }
    const KnockonBatch typed{sizeof(typed), output.type, batch->tables, batch->table_count};
    const Batch full_batch{typed};
    if (!count_rows(output, full_batch) || output.readers.empty()) return;

    const DownstreamTimer scope{stage};
    const std::size_t max_rows = stage.run.settings.batch_rows;
    if (full_batch.size() <= max_rows) return deliver_batch(output, full_batch);
    for (std::size_t first = 0; first < full_batch.size(); first += max_rows) {
        const RowRange rows{
            static_cast<std::uint32_t>(first),
            static_cast<std::uint32_t>(std::min(first + max_rows, full_batch.size()))};
        deliver_batch(output, BatchSlice{full_batch, rows}.batch());
    }
}

void emit_watermark(Stage& stage, KnockonWatermark watermark) {
    const DownstreamTimer scope{stage};
    for (const Output& output : stage.outputs) {
        for (Input* input : output.readers) {
            input->watermark = watermark;
            Stage& reader = *input->stage;
            KnockonWatermark min_watermark{INT64_MAX, INT64_MAX};
            for (Input& reader_input : reader.inputs) {
                if (reader_input.has_ended() && !is_replayed(reader_input)) continue;
                const KnockonWatermark input_watermark =
                    is_replayed(reader_input) ? initial_watermark : reader_input.watermark;
                min_watermark = {std::min(min_watermark.now, input_watermark.now),
                                 std::min(min_watermark.settled, input_watermark.settled)};
            }
            if (min_watermark.now <= reader.watermark.now &&
                min_watermark.settled <= reader.watermark.settled) {
                continue;
            }
            reader.watermark = min_watermark;
            if (reader.component->methods.watermark != nullptr) {
                reader.call(&KnockonStageMethods::watermark, min_watermark);
            } else {
                const auto start_time = std::chrono::steady_clock::now();
                emit_watermark(reader, min_watermark);
                reader.elapsed_time += std::chrono::steady_clock::now() - start_time;
            }
        }
    }
}

void replay_inputs(Stage& stage) {
    for (std::uint32_t pass = 0; pass < stage.observing_passes; ++pass) {
        for (Input& input : stage.inputs) {
            if (stage.is_observing(input) && (pass > 0 || is_deferred(input))) {
                replay_spool(input, &KnockonStageMethods::observe);
            }
        }
        stage.call(&KnockonStageMethods::observed);
    }
    for (Input& input : stage.inputs) {
        if (is_replayed(input)) replay_spool(input, &KnockonStageMethods::process);
    }
}

void release_consumed_spools(const Stage& stage) {
    const auto is_done = [](Input* reader) {
        return reader->stage->finished || !is_replayed(*reader);
    };
    for (const Input& input : stage.inputs) {
        if (std::ranges::all_of(input.source->readers, is_done)) input.source->spool.reset();
    }
}

}  // namespace knockon::host
