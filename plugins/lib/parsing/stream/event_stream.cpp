#include "parsing/stream/event_stream.hpp"

#include <fmt/core.h>

#include "parsing/reader_context.hpp"
#include "parsing/rows/text.hpp"
#include "text/number_text.hpp"
#include "time/time_text.hpp"

namespace knockon::parsing {
namespace {

/// Formats `length`, rounded up, as a value for `allowed_lateness`.
std::string format_lateness_option(Duration length) {
    namespace chrono = std::chrono;
    if (length > chrono::days{2})
        return fmt::format("{}d", chrono::ceil<chrono::days>(length).count());
    if (length > chrono::hours{2})
        return fmt::format("{}h", chrono::ceil<chrono::hours>(length).count());
    return fmt::format("{}m", chrono::ceil<chrono::minutes>(length).count());
}

}  // namespace

void StreamOptions::declare_lateness(OptionList& list) {
    list.add("allowed_lateness", allowed_lateness,
             "Maximum lag of an event's time behind the stream's; output is delayed by this "
             "duration. With auto: adapts up to 1h, and later events are still used")
        .at_least(0)
        .or_word("auto");
}

void EventStream::ports(Ports& ports) {
    ports.output("events", types::events(), "In order of time, and of case where times are equal");
    ports.output("late", types::events(), "Events behind the watermark, or with a stray time");
}

EventStream::EventStream(const StreamOptions& options, Context context)
    : options_{options}, context_{context}, parser_{options, context} {
    options.check();
    context.declare_unbounded();
}

Time EventStream::add(std::string_view rows, RowLocation& location, Time limit) {
    Time max_row_time = Time::min();
    parser_.parse(rows, location, [&](StreamEvent& event) {
        event.arrival_index = arrival_count_++;
        const Time time = event.time;
        if (clock_.is_stray(time)) return add_stray_event(event);
        const Time previous = clock_.get_time();
        clock_.add_event(time);
        if (time - StreamClock::max_step <= clock_.get_time()) {
            max_row_time = std::max(max_row_time, time);
        }
        if (time < watermark_) return add_late_event(event);
        if (previous != Time::min()) {
            adaptive_lateness_.add_timely_event(clock_.get_time() - previous);
        }
        advance_watermark(std::min(time, limit));
        reorder_buffer_.add(event, time);
    });
    return max_row_time;
}

void EventStream::advance_watermark(Time limit) {
    const Time reached = std::min(clock_.get_time(), limit);
    if (reached == Time::min()) return;
    watermark_ = std::max(watermark_, reached - get_lateness());
}

bool EventStream::uses_late_events() const {
    return !options_.allowed_lateness &&
           is_requested_by_name(context_.wanted(events_output), event_log::late_until_column);
}

void EventStream::add_late_event(StreamEvent& event) {
    const bool is_used = uses_late_events();
    if (!is_used && max_lateness_ == Duration{}) {
        context_.warn(fmt::format(
            "an event of case {} at {} came after one at {}. Events more than {} late are counted, "
            "and go only to the output \"{}.late\"",
            quote_value(event.case_id), time::format_iso_time(event.time),
            time::format_iso_time(clock_.get_time()), text::format_duration(get_lateness()),
            context_.name()));
    }
    max_lateness_ = std::max(max_lateness_, clock_.get_time() - event.time);
    adaptive_lateness_.add_late_event();
    ++late_count_;
    context_.count(is_used ? "late events, used out of order" : "late events");
    late_.add(event);
    if (!is_used) return;
    event.extra_columns.add(late_until_name_, 0, watermark_);
    reorder_buffer_.add(event, watermark_);
}

void EventStream::add_stray_event(const StreamEvent& event) {
    if (!std::exchange(has_warned_of_stray_, true)) {
        context_.warn(fmt::format(
            "an event of case {} has the time {}, but the stream is at {}. Events with such stray "
            "times are counted, and go only to the output \"{}.late\"",
            quote_value(event.case_id), time::format_iso_time(event.time),
            time::format_iso_time(clock_.get_time()), context_.name()));
    }
    context_.count("events with a stray time");
    late_.add(event);
}

void EventStream::emit_ready_events() {
    const std::size_t buffered_count = reorder_buffer_.size();
    emit_before(watermark_);
    const auto wall_time = std::chrono::steady_clock::now();
    if (reorder_buffer_.size() < buffered_count) {
        last_emit_wall_time_ = wall_time;
    } else if (wall_time - last_emit_wall_time_ >= std::chrono::seconds{1}) {
        last_emit_wall_time_ = wall_time;
        emit_idle_batch();
    }
    if (watermark_ != Time::min()) context_.emit(Watermark{watermark_, watermark_});
}

/// An empty batch lets `alerter` measure a silence. The host delivers it only if it has columns.
void EventStream::emit_idle_batch() {
    if (arrival_count_ == reorder_buffer_.size() ||
        !is_requested_by_name(context_.wanted(events_output), event_log::late_until_column)) {
        return;
    }
    const std::array columns{events_.cases.abi(), events_.activities.abi(), events_.times.abi()};
    const KnockonTable table{0, columns.data(), columns.size(), nullptr};
    const KnockonBatch batch{sizeof(batch), nullptr, &table, 1};
    context_.emit(Batch{batch}, events_output);
}

void EventStream::finish() {
    constexpr Duration max_final_jump = std::chrono::years{5};
    const Time now = clock_.get_time();
    emit_before(now == Time::min() ? Time::max() : now + max_final_jump);
    while (const StreamEvent* event = reorder_buffer_.pop_before(Time::max())) {
        add_stray_event(*event);
    }
    context_.emit(late_.batch, late_output);
    if (max_lateness_ == Duration{} || uses_late_events()) return;
    context_.note(fmt::format(
        "events came up to {} late; to use them all, add {}", text::format_duration(max_lateness_),
        context_.flag("allowed_lateness", format_lateness_option(max_lateness_))));
}

void EventStream::emit_before(Time limit) {
    context_.emit(late_.batch, late_output);
    while (const StreamEvent* event = reorder_buffer_.pop_before(limit)) {
        events_.add(*event);
        if (events_.batch.size() >= context_.batch_rows()) context_.emit(events_.batch);
    }
    context_.emit(events_.batch, events_output);
}

void EventStream::EventWriter::add(const StreamEvent& event) {
    const std::size_t row = batch.root().add_rows(1);
    cases.set(row, Text{event.case_id});
    activities.set(row, event.activity);
    times.set(row, event.time);
    if (event.lifecycle) lifecycles.set(row, event.lifecycle);
    if (!event.extra_columns.empty()) event.extra_columns.write_to(batch.root(), row);
}

void EventStream::state(Archive& archive) {
    Time now = clock_.get_time();
    archive(arrival_count_, now, watermark_, max_lateness_, reorder_buffer_);
    const bool has_clock_state = transfer_options(archive);
    archive(parser_);
    if (has_clock_state) {
        archive(clock_, adaptive_lateness_, late_count_);
    } else {
        clock_ = StreamClock{now};
    }
    if (archive.restoring()) parser_.resume_after(clock_.get_last_event_time());
}

bool EventStream::transfer_options(Archive& archive) const {
    const std::map<std::string, std::string> current{
        {"case", options_.get_case_name()},
        {"activity", options_.activity},
        {"timestamp", options_.timestamp},
        {"start_timestamp", options_.start_timestamp},
        {"resource", options_.resource},
        {"lifecycle", options_.lifecycle},
        {"timestamp_format", options_.timestamp_format},
        {"timezone", options_.timezone},
        {"delimiter", options_.delimiter}};
    auto saved = current;
    archive(saved);
    const bool has_clock_state = saved.erase("allowed_lateness") == 0;
    if (arrival_count_ == 0 || saved == current) return has_clock_state;
    throw make_checkpoint_mismatch_error(
        fmt::format("is from another pipeline: the option \"{}\" differs",
                    std::ranges::mismatch(current, saved).in1->first));
}

std::runtime_error make_checkpoint_mismatch_error(std::string_view reason) {
    return std::runtime_error{
        fmt::format("the checkpoint {}; it was not modified. To start a new run, specify another "
                    "with --checkpoint",
                    reason)};
}

}  // namespace knockon::parsing
