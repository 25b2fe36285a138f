// A librdkafka client configured from a stage's options.
#pragma once

#include <librdkafka/rdkafka.h>

#include <knockon/context.hpp>
#include <knockon/options.hpp>
#include <map>
#include <memory>
#include <mutex>

namespace knockon::kafka {

using Settings = std::map<std::string, std::string>;

struct ClientOptions {
    std::string brokers;
    std::string topic;
    Settings settings;
    Settings secrets;

    void declare(OptionList& list);

    /// Throws OptionError if `settings` has a key that librdkafka does not know, or a secret.
    void check() const;
};

class Client final {
public:
    /// `options.settings` override `defaults`. `events` is the mask of RD_KAFKA_EVENT_* to poll.
    Client(rd_kafka_type_t type, const ClientOptions& options, const Settings& defaults, int events,
           Context context);

    rd_kafka_t* get_handle() const { return handle_.get(); }

    /// Throws for a permanent error, and warns of a transient one.
    void report_error(rd_kafka_event_t* error);

private:
    static void on_log(const rd_kafka_t* client, int level, const char* facility, const char* text);

    /// Warns at most once a minute per `category`; the other messages are details. Thread-safe.
    void report_warning(const std::string& category, const std::string& text);

    /// Replaces each secret value in `text` with a placeholder.
    std::string redact_secrets(std::string text) const;

    Context context_;
    std::vector<std::string> secrets_;
    std::mutex warning_mutex_;
    std::map<std::string, std::chrono::steady_clock::time_point> suppressed_until_;
    std::unique_ptr<rd_kafka_t, void (*)(rd_kafka_t*)> handle_{nullptr, rd_kafka_destroy};
};

using Event = std::unique_ptr<rd_kafka_event_t, void (*)(rd_kafka_event_t*)>;
using Queue = std::unique_ptr<rd_kafka_queue_t, void (*)(rd_kafka_queue_t*)>;

/// Returns null if no event arrives within `timeout_ms`.
inline Event poll_event(const Queue& queue, int timeout_ms) {
    return {rd_kafka_queue_poll(queue.get(), timeout_ms), rd_kafka_event_destroy};
}

}  // namespace knockon::kafka
