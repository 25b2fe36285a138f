#include <fmt/core.h>

#include <knockon/stage.hpp>

#include "client.hpp"
#include "io/json_row_writer.hpp"
#include "message_parts.hpp"
#include "text/number_text.hpp"

namespace knockon::kafka {
namespace {

/// At-least-once delivery: a checkpoint blocks until all earlier rows are acknowledged.
///
/// The end of an unbounded input flushes rows that a resumed run revises, such as open cascades.
/// Unlike a file, a topic cannot be truncated to the checkpoint, so these are not published. They
/// are the only rows that neither a watermark nor a checkpoint follows.
class KafkaSink final {
public:
    struct Options : ClientOptions {
        io::ColumnSelection columns;

        void declare(OptionList& list) {
            ClientOptions::declare(list);
            columns.declare(list);
        }
    };

    static void ports(Ports& ports) {
        ports.input("rows", any_type, "Rows of any type; a row's `id` is its message's key");
    }

    KafkaSink(const Options& options, Context context)
        : options_{options}, context_{context}, rows_{options.columns} {
        options.check();
        options.columns.request_columns(context);
    }

    void start() {
        client_.emplace(RD_KAFKA_PRODUCER, options_, Settings{{"enable.idempotence", "true"}},
                        RD_KAFKA_EVENT_DR, context_);
        queue_.reset(rd_kafka_queue_get_main(client_->get_handle()));
        max_message_bytes_ = get_max_message_bytes();
        wait_for_connection();
    }

    void process(const Batch& batch) {
        const auto names = batch.root().optional<Text>("id");
        const auto numbers = batch.root().optional<std::int64_t>("id");
        // Pattern ids restart in each round.
        const auto rounds = batch.root().optional<std::int64_t>("round");
        rows_.bind_batch(batch);
        for (const std::uint32_t row : batch.root().rows()) {
            text_.clear();
            rows_.write_row(text_, row);
            std::string key =
                numbers.has(row) ? std::to_string(numbers[row]) : std::string{names[row].view()};
            if (rounds.has(row) && !key.empty()) key = fmt::format("{}:{}", rounds[row], key);
            pending_.push_back({std::move(key), std::string{text_.get_view()}});
        }
        if (!is_resumable_) publish_pending_rows();
    }

    void watermark(Watermark mark) {
        if (mark.now != Time::max()) publish_pending_rows();
    }

    void finish() {
        if (!pending_.empty()) {
            context_.note(
                fmt::format("{} not published: the input ended before they were final, "
                            "and a run that resumes from the checkpoint may revise them",
                            text::format_count(std::ssize(pending_), "row")));
        }
        wait_for_acknowledgements();
    }

    /// The host saves a checkpoint before the first row of an unbounded input.
    void state(Archive& /*archive*/) {
        is_resumable_ = context_.is_live();
        if (!client_) return;
        publish_pending_rows();
        wait_for_acknowledgements();
    }

private:
    static constexpr int poll_timeout_ms = 50;

    std::size_t get_max_message_bytes() const {
        std::array<char, 32> digits{};
        std::size_t size = digits.size();
        rd_kafka_conf_get(rd_kafka_conf(client_->get_handle()), "message.max.bytes", digits.data(),
                          &size);
        return std::stoul(digits.data());
    }

    void publish_pending_rows() {
        for (const Message& row : pending_) {
            if (row.key.size() + row.value.size() + message_overhead <= max_message_bytes_) {
                send_message(row);
                continue;
            }
            for (const Message& part : split_message(row, max_message_bytes_)) send_message(part);
            context_.count("rows sent in several parts");
        }
        pending_.clear();
        poll_delivery_reports(0);
    }

    void wait_for_acknowledgements() {
        while (unacknowledged_count_ > 0) poll_delivery_reports(poll_timeout_ms);
    }

    /// Without a connection, librdkafka delays the topic lookup by a second. A failure here is
    /// ignored, because the delivery reports repeat it.
    void wait_for_connection() const {
        constexpr int connect_timeout_ms = 1000;
        const rd_kafka_metadata_t* brokers = nullptr;
        if (rd_kafka_metadata(client_->get_handle(), 0, nullptr, &brokers, connect_timeout_ms) ==
            RD_KAFKA_RESP_ERR_NO_ERROR) {
            rd_kafka_metadata_destroy(brokers);
        }
    }

    void send_message(const Message& message) {
        const std::string& key = message.key;
        const auto produce = [&] {
            return rd_kafka_producev(
                client_->get_handle(), RD_KAFKA_VTYPE_TOPIC, options_.topic.c_str(),
                RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_KEY,
                key.empty() ? nullptr : key.data(), key.size(), RD_KAFKA_VTYPE_VALUE,
                message.value.data(), message.value.size(), RD_KAFKA_VTYPE_END);
        };
        rd_kafka_resp_err_t error = produce();
        for (; error == RD_KAFKA_RESP_ERR__QUEUE_FULL; error = produce())
            poll_delivery_reports(poll_timeout_ms);
        require_success(error);
        ++unacknowledged_count_;
    }

    void poll_delivery_reports(int timeout_ms) {
        while (const Event event = poll_event(queue_, std::exchange(timeout_ms, 0))) {
            if (rd_kafka_event_type(event.get()) == RD_KAFKA_EVENT_ERROR) {
                client_->report_error(event.get());
                continue;
            }
            while (const rd_kafka_message_t* message = rd_kafka_event_message_next(event.get())) {
                require_success(message->err);
                --unacknowledged_count_;
            }
        }
    }

    void require_success(rd_kafka_resp_err_t error) const {
        if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return;
        const char* advice = error != RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE
                                 ? ""
                                 : "; the topic's max.message.bytes must be at least the setting "
                                   "message.max.bytes";
        throw std::runtime_error{fmt::format("cannot write to the topic \"{}\" at {}: {}{}",
                                             options_.topic, options_.brokers,
                                             rd_kafka_err2str(error), advice)};
    }

    const Options& options_;
    Context context_;
    io::JsonRowWriter rows_;
    io::TextBuffer text_;
    std::optional<Client> client_;
    Queue queue_{nullptr, rd_kafka_queue_destroy};
    std::size_t max_message_bytes_ = 0;
    std::vector<Message> pending_;
    bool is_resumable_ = false;
    std::int64_t unacknowledged_count_ = 0;
};

}  // namespace

Component make_kafka_sink() {
    return stage<KafkaSink>("kafka_sink", "Sends each row to a Kafka topic as a JSON object");
}

}  // namespace knockon::kafka
