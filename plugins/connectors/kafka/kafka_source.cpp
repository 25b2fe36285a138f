#include <fmt/core.h>
#include <knockon/stage.hpp>

#include "consumer.hpp"
#include "io/utf8.hpp"
#include "parsing/jsonl/jsonl_parser.hpp"
#include "parsing/rows/limits.hpp"
#include "parsing/rows/text.hpp"
#include "parsing/stream/event_stream.hpp"
#include "partition_clocks.hpp"
#include "text/number_text.hpp"

namespace knockon::kafka {
namespace {

class KafkaSource final : Consumer::Listener {
public:
    struct Options : ConsumerOptions, parsing::StreamOptions {
        bool follow = true;
        Duration broker_timeout = std::chrono::seconds{30};
        Duration idle_timeout = std::chrono::seconds{5};

        void declare(OptionList& list) {
            ConsumerOptions::declare(list);
            list.add("follow", follow, "Keep polling after the end of every partition");
            list.add("broker_timeout", broker_timeout,
                     "With follow = false: the wall time without a response that fails the run")
                .above(0);
            list.add("idle_timeout", idle_timeout,
                     "Wall time for which an idle partition limits the watermark")
                .at_least(0);
            declare_lateness(list);
            declare_event_options(list);
        }
    };

    static void ports(Ports& ports) { parsing::EventStream::ports(ports); }

    KafkaSource(const Options& options, Context context)
        : options_{options},
          context_{context},
          stream_{options, context},
          clocks_{options.idle_timeout} {
        options.ConsumerOptions::check();
    }

    void start() {
        consumer_.emplace(options_, offsets_, static_cast<Listener&>(*this), context_);
        last_progress_time_ = std::chrono::steady_clock::now();
    }

    bool pull() {
        const bool has_progress = consumer_->poll();
        parse_pending_lines();
        clocks_.expire_timeouts(std::chrono::steady_clock::now());
        stream_.advance_watermark(clocks_.get_watermark_limit());
        stream_.emit_ready_events();
        if (options_.follow) return true;
        check_broker_timeout(has_progress);
        return !clocks_.are_all_at_end();
    }

    void finish() {
        stream_.finish();
        consumer_->commit(offsets_);
    }

    /// A checkpoint is known to be durable only when the next one is requested, so the committed
    /// offsets lag by one checkpoint.
    void state(Archive& archive) {
        std::string topic = options_.topic;
        archive(topic, offsets_, clocks_, stream_);
        if (topic != options_.topic && !offsets_.empty()) {
            throw parsing::make_checkpoint_mismatch_error("is from another input: the topic \"" +
                                                          topic + '"');
        }
        if (consumer_) consumer_->commit(saved_offsets_);
        saved_offsets_ = offsets_;
    }

private:
    void check_broker_timeout(bool has_progress) {
        const auto now = std::chrono::steady_clock::now();
        if (has_progress) last_progress_time_ = now;
        if (now - last_progress_time_ < options_.broker_timeout) return;
        throw std::runtime_error{fmt::format(
            "no response from {} for the topic \"{}\" within broker_timeout = {}; check the "
            "address and the brokers, or raise the timeout, as in {}",
            options_.brokers, options_.topic, text::format_duration(options_.broker_timeout),
            context_.flag("broker_timeout", "5m"))};
    }

    void on_assignment(std::span<const std::int32_t> partitions) override {
        parse_pending_lines();
        clocks_.assign(partitions);
        context_.detail(fmt::format("partitions assigned: {}", partitions.size()));
    }

    void on_partition_end(std::int32_t partition) override {
        parse_pending_lines();
        clocks_.record_end(partition);
    }

    /// Buffers the message as one line. Consecutive messages of a partition are parsed together.
    void on_message(std::int32_t partition, std::int64_t offset, std::string_view value) override {
        if (partition != partition_ || offset != next_offset_) parse_pending_lines();
        if (lines_.empty()) first_offset_ = offset;
        partition_ = partition;
        next_offset_ = offset + 1;
        clocks_.record_message(partition);

        const std::size_t start = lines_.size();
        if (value.find_first_not_of(" \t\r\n") == std::string_view::npos) {
            context_.count("empty messages skipped");
        } else if (should_skip_without_parsing(value)) {
            context_.count("bad rows skipped");
        } else {
            lines_ += value;
        }
        std::ranges::replace_if(std::span{lines_}.subspan(start), parsing::is_line_break, ' ');
        lines_ += '\n';
    }

    /// These errors are fatal in a file, but a message in a topic cannot be corrected.
    bool should_skip_without_parsing(std::string_view value) {
        if (options_.on_bad_row != parsing::OnBadRow::skip) return false;
        return value.size() > parsing::max_value_bytes || io::find_invalid_utf8(value) ||
               (!stream_.get_parser().has_columns() && !is_json_object(value));
    }

    static bool is_json_object(std::string_view value) {
        std::string line{value};
        std::ranges::replace_if(line, parsing::is_line_break, ' ');
        return !parsing::collect_jsonl_keys(line).empty();
    }

    void parse_pending_lines() {
        if (lines_.find_first_not_of('\n') == std::string::npos) return lines_.clear();
        const std::size_t size = lines_.size();
        const std::string_view rows{lines_.append(parsing::text_padding, ' ').data(), size};
        parsing::RowLocation location{fmt::format("{}[{}]", options_.topic, partition_),
                                      static_cast<std::size_t>(first_offset_)};
        if (!stream_.get_parser().has_columns()) {
            stream_.get_parser().detect_columns(parsing::LogFormat::jsonl, rows, location);
        }
        const Time latest = stream_.add(rows, location, clocks_.get_watermark_limit(partition_));
        clocks_.record_time(partition_, latest, std::chrono::steady_clock::now());
        lines_.clear();
    }

    const Options& options_;
    Context context_;
    parsing::EventStream stream_;
    PartitionClocks clocks_;
    Offsets offsets_;
    Offsets saved_offsets_;
    std::optional<Consumer> consumer_;
    std::chrono::steady_clock::time_point last_progress_time_;

    std::string lines_;
    std::int32_t partition_ = 0;
    std::int64_t first_offset_ = 0;
    std::int64_t next_offset_ = 0;
};

}  // namespace

Component make_kafka_source() {
    return stage<KafkaSource>("kafka_source",
                              "Reads single events from a Kafka topic, a JSON object a message");
}

}  // namespace knockon::kafka
