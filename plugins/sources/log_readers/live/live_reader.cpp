#include <fmt/core.h>
#include <knockon/stage.hpp>

#include "live/log_tail.hpp"
#include "live/time_index.hpp"
#include "parsing/reader_context.hpp"
#include "parsing/rows/limits.hpp"
#include "parsing/stream/event_stream.hpp"

namespace knockon::log_readers {
namespace {

class LiveReader final {
public:
    enum class Format { automatic, csv, jsonl };

    struct Options : parsing::StreamOptions {
        Format format = Format::automatic;
        bool follow = false;

        void declare(OptionList& list) {
            parsing::ReaderOptions::declare(list);
            list.add("format", format, {"auto", "csv", "jsonl"}, parsing::format_help);
            list.add("follow", follow, "Keep reading as the file grows, across rotations");
            declare_lateness(list);
        }
    };

    static void ports(Ports& ports) { parsing::EventStream::ports(ports); }

    LiveReader(const Options& options, Context context)
        : options_{options},
          context_{context},
          stream_{options, context},
          tail_{options.path, options.encoding, options.follow, context} {}

    /// Reads the header if available, so that a missing column fails before any output is written.
    void start() {
        tail_.open();
        // The first read of a compressed file may end within the header.
        while (tail_.is_at_start_of_file() && tail_.read() == LogTail::ReadStatus::text) {
            if (try_detect_columns() || !tail_.is_named_file() ||
                tail_.get_unread_text().size() > parsing::max_row_bytes) {
                break;
            }
        }
        if (!options_.allowed_lateness) build_time_index();
    }

    bool pull() {
        const LogTail::ReadStatus status = tail_.read();
        consume_complete_rows();
        if (status == LogTail::ReadStatus::end_of_file) {
            // Done in one pull, because a checkpoint cannot represent an offset after the added
            // line break.
            consume_last_row();
            tail_.read();
            consume_complete_rows();
        }
        stream_.emit_ready_events();
        check_time_order(false);
        if (!options_.follow) parsing::report_progress(context_, tail_.get_progress());
        ended_ = status == LogTail::ReadStatus::end_of_input;
        return !ended_;
    }

    void finish() {
        if (ended_) {
            consume_last_row();
        } else {
            context_.note(fmt::format("stopped before line {}", location_.line));
        }
        check_time_order(true);
        stream_.finish();
    }

    void state(Archive& archive) { archive(stream_, tail_, location_.line); }

private:
    void build_time_index() {
        if (!tail_.is_named_file() || !stream_.get_parser().has_columns()) return;
        LogTail tail{tail_.get_name(), options_.encoding, false, context_};
        tail.open();
        time_index_ = TimeIndex{tail, stream_.get_parser().get_format()};
        indexed_open_count_ = tail_.get_open_count();
    }

    Time find_min_unread_time() const {
        return tail_.get_open_count() == indexed_open_count_
                   ? time_index_.find_min_time(tail_.get_offset())
                   : Time::max();
    }

    /// Throws if too many events are late, or wait for an earlier one in the file.
    void check_time_order(bool is_finished) const {
        constexpr std::uint64_t min_buffer_capacity = 1'000'000;
        constexpr std::uint64_t bytes_per_event = 200;
        const std::uint64_t capacity =
            std::max(min_buffer_capacity, context_.memory_budget() / bytes_per_event);
        if (find_min_unread_time() != Time::max() && stream_.get_buffered_count() > capacity) {
            throw std::runtime_error{fmt::format(
                "{}:{}: the file is not in time order, and over {} events wait for an earlier one; "
                "sort it by time, raise --memory-limit, or use `knockon analyze`",
                location_.name, location_.line, capacity)};
        }
        const std::uint64_t min_late_count = is_finished ? 5 : 1000;
        const std::uint64_t late_count = stream_.get_late_count();
        // Late events give their segments, but cannot join the cascades of their time.
        const double max_late_share = options_.allowed_lateness ? 0.5 : 0.1;
        if (late_count < min_late_count ||
            late_count <= max_late_share * stream_.get_arrival_count())
            return;
        throw std::runtime_error{fmt::format(
            "{} is not in time order: {} of {} events are late; sort it by time, or read it as a "
            "file with {}",
            location_.name, late_count, stream_.get_arrival_count(),
            context_.flag("allowed_lateness", "auto"))};
    }

    /// Returns false until the current file has a complete non-blank line.
    bool try_detect_columns() {
        location_.name = tail_.get_name();
        if (!tail_.is_at_start_of_file()) return true;
        const std::string_view text = tail_.get_unread_text();
        const std::string_view start = text.substr(0, text.find_last_of("\r\n") + 1);
        if (start.find_first_not_of(" \t\r\n") == std::string_view::npos) return false;
        location_.line = 1;
        try {
            tail_.consume(
                stream_.get_parser().detect_columns(select_format(start), start, location_));
        } catch (const OptionError&) {
            // A writer whose file is truncated under it does not repeat the header.
            if (!stream_.get_parser().has_columns()) throw;
        }
        return true;
    }

    parsing::LogFormat select_format(std::string_view start) const {
        if (options_.format != Format::automatic) {
            return options_.format == Format::csv ? parsing::LogFormat::csv
                                                  : parsing::LogFormat::jsonl;
        }
        const parsing::LogFormat format = parsing::detect_log_format(options_.path, start);
        if (format != parsing::LogFormat::xes) return format;
        throw OptionError{
            "path",
            tail_.get_name() +
                " is XES, which is grouped by case and cannot be streamed; use `knockon analyze`"};
    }

    void consume_complete_rows() {
        if (try_detect_columns())
            consume_rows(stream_.get_parser().find_complete_rows_end(tail_.get_unread_text()));
        if (tail_.get_unread_text().size() <= parsing::max_row_bytes) return;
        throw std::runtime_error{
            fmt::format("{}:{}: {}", location_.name, location_.line, parsing::long_row_message)};
    }

    void consume_last_row() {
        tail_.terminate_line();
        if (try_detect_columns()) consume_rows(tail_.get_unread_text().size());
    }

    void consume_rows(std::size_t size) {
        if (size == 0) return;
        const Time limit = find_min_unread_time();
        stream_.add(tail_.get_unread_text().substr(0, size), location_, limit);
        tail_.consume(size);
        if (limit != Time::max()) stream_.advance_watermark(find_min_unread_time());
    }

    const Options& options_;
    Context context_;
    parsing::EventStream stream_;
    LogTail tail_;
    TimeIndex time_index_;
    std::uint64_t indexed_open_count_ = 0;
    parsing::RowLocation location_;
    bool ended_ = false;
};

}  // namespace

Component make_live_reader() {
    return stage<LiveReader>("live_reader",
                             "Reads single events as they arrive, in CSV or JSON Lines");
}

}  // namespace knockon::log_readers
