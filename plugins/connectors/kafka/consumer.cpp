#include "consumer.hpp"

#include <fmt/core.h>

#include <ranges>

#include "text/number_text.hpp"

namespace knockon::kafka {
namespace {

constexpr int query_timeout_ms = 2000;

using PartitionList =
    std::unique_ptr<rd_kafka_topic_partition_list_t, void (*)(rd_kafka_topic_partition_list_t*)>;

PartitionList make_partition_list(const std::string& topic, const Offsets& offsets) {
    PartitionList list{rd_kafka_topic_partition_list_new(0), rd_kafka_topic_partition_list_destroy};
    for (const auto& [partition, offset] : offsets) {
        rd_kafka_topic_partition_list_add(list.get(), topic.c_str(), partition)->offset = offset;
    }
    return list;
}

void throw_on_error(rd_kafka_resp_err_t error) {
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) throw std::runtime_error{rd_kafka_err2str(error)};
}

}  // namespace

void ConsumerOptions::declare(OptionList& list) {
    ClientOptions::declare(list);
    list.add("group", group, "The consumer group to which offsets are committed");
    list.add("start", start, {"earliest", "latest", "committed"},
             "The first offsets of a run that does not resume from a checkpoint");
    list.add("on_missing", on_missing, {"fail", "skip"},
             "Whether messages that retention deleted unread fail the run, or are counted");
}

void ConsumerOptions::check() const {
    ClientOptions::check();
    for (const char* name : {"enable.auto.commit", "enable.partition.eof"}) {
        if (!settings.contains(name)) continue;
        throw OptionError{"settings", fmt::format("the stage sets \"{}\" itself", name)};
    }
    if (settings.contains("auto.offset.reset") || settings.contains("topic.auto.offset.reset")) {
        throw OptionError{"settings",
                          "\"auto.offset.reset\" skips messages without counting them; use the "
                          "options `start` and `on_missing`"};
    }
}

Consumer::Consumer(const ConsumerOptions& options, Offsets& offsets, Listener& listener,
                   Context context)
    : options_{options},
      offsets_{offsets},
      listener_{listener},
      context_{context},
      client_{RD_KAFKA_CONSUMER,
              options,
              {{"group.id", options.group},
               {"auto.offset.reset", "error"},
               {"enable.auto.commit", "false"},
               {"enable.partition.eof", "true"},
               {"fetch.wait.max.ms", "50"},
               // Without group membership, this only bounds a commit's wait for the coordinator.
               {"session.timeout.ms", "3000"}},
              RD_KAFKA_EVENT_NONE,
              context} {
    rd_kafka_poll_set_consumer(client_.get_handle());
    queue_.reset(rd_kafka_queue_get_consumer(client_.get_handle()));
}

Consumer::~Consumer() {
    queue_.reset();
    rd_kafka_consumer_close(client_.get_handle());
}

std::optional<std::vector<std::int32_t>> Consumer::query_partitions() const {
    const std::unique_ptr<rd_kafka_topic_t, void (*)(rd_kafka_topic_t*)> topic{
        rd_kafka_topic_new(client_.get_handle(), options_.topic.c_str(), nullptr),
        rd_kafka_topic_destroy};
    if (!topic) throw OptionError{"topic", rd_kafka_err2str(rd_kafka_last_error())};
    const rd_kafka_metadata_t* response = nullptr;
    if (rd_kafka_metadata(client_.get_handle(), 0, topic.get(), &response, query_timeout_ms) !=
        RD_KAFKA_RESP_ERR_NO_ERROR) {
        return std::nullopt;
    }
    const std::unique_ptr<const rd_kafka_metadata_t, void (*)(const rd_kafka_metadata_t*)> owner{
        response, rd_kafka_metadata_destroy};
    if (response->topic_cnt != 1) return std::nullopt;
    const rd_kafka_metadata_topic_t& metadata = *response->topics;
    if (metadata.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        // A broker that has just restarted may not know the topic yet.
        const bool is_transient =
            !assigned_.empty() || metadata.err == RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE;
        if (is_transient) return std::nullopt;
        throw std::runtime_error{fmt::format("cannot read the topic \"{}\" at {}: {}",
                                             options_.topic, options_.brokers,
                                             rd_kafka_err2str(metadata.err))};
    }
    if (metadata.partition_cnt == 0) return std::nullopt;
    return std::views::iota(0, metadata.partition_cnt) | std::ranges::to<std::vector>();
}

std::optional<OffsetRanges> Consumer::query_ranges(std::span<const std::int32_t> partitions) const {
    OffsetRanges ranges;
    for (const std::int32_t partition : partitions) {
        OffsetRange& range = ranges[partition];
        if (rd_kafka_query_watermark_offsets(client_.get_handle(), options_.topic.c_str(),
                                             partition, &range.first, &range.end,
                                             query_timeout_ms) != RD_KAFKA_RESP_ERR_NO_ERROR) {
            return std::nullopt;
        }
    }
    return ranges;
}

std::optional<Offsets> Consumer::query_start_offsets(const OffsetRanges& ranges) const {
    Offsets offsets;
    for (const auto& [partition, range] : ranges) {
        offsets[partition] = options_.start == StartPosition::latest ? range.end : range.first;
    }
    if (options_.start != StartPosition::committed) return offsets;

    const PartitionList list = make_partition_list(options_.topic, offsets);
    const auto error = rd_kafka_committed(client_.get_handle(), list.get(), query_timeout_ms);
    if (error == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED) throw_on_error(error);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR) return std::nullopt;
    for (const auto& entry : std::span{list->elems, static_cast<std::size_t>(list->cnt)}) {
        if (entry.err != RD_KAFKA_RESP_ERR_NO_ERROR) return std::nullopt;
        if (entry.offset >= 0) offsets[entry.partition] = entry.offset;
    }
    return offsets;
}

void Consumer::handle_missing_offsets(const OffsetRanges& ranges) {
    const MissingOffsets missing = skip_missing_offsets(offsets_, ranges);
    if (missing.count == 0) return;
    const std::string message = fmt::format("retention has deleted {} of the topic \"{}\" ({})",
                                            text::format_count(missing.count, "unread message"),
                                            options_.topic, missing.description);
    if (options_.on_missing == OnMissingOffsets::fail) {
        throw std::runtime_error{fmt::format("{}; to continue without them, add {}", message,
                                             context_.flag("on_missing", "skip"))};
    }
    context_.warn(message);
    context_.count("messages deleted by retention", missing.count);
}

void Consumer::refresh_assignment() {
    const auto partitions = query_partitions();
    // Partitions are never removed, so a smaller count is a broker's outdated metadata.
    if (!partitions || partitions->size() <= assigned_.size()) return;
    const auto ranges = query_ranges(*partitions);
    if (!ranges) return;
    if (offsets_.empty()) {
        const auto start_offsets = query_start_offsets(*ranges);
        if (!start_offsets) return;
        offsets_ = *start_offsets;
    }
    handle_missing_offsets(*ranges);
    for (const auto& [partition, range] : *ranges) offsets_.try_emplace(partition, range.first);
    throw_on_error(
        rd_kafka_assign(client_.get_handle(), make_partition_list(options_.topic, offsets_).get()));
    assigned_ = *partitions;
    listener_.on_assignment(assigned_);
}

bool Consumer::poll() {
    constexpr int max_events = 4096;
    constexpr int poll_timeout_ms = 10;
    bool has_progress = false;
    for (int count = 0; count < max_events; ++count) {
        const Event event = poll_event(queue_, count == 0 ? poll_timeout_ms : 0);
        if (!event) break;
        has_progress |= dispatch_event(event.get());
    }
    if (std::chrono::steady_clock::now() >= next_refresh_time_) {
        refresh_assignment();
        const std::chrono::milliseconds interval{assigned_.empty() ? 200 : 10'000};
        next_refresh_time_ = std::chrono::steady_clock::now() + interval;
    }
    return has_progress;
}

bool Consumer::dispatch_event(rd_kafka_event_t* event) {
    const rd_kafka_event_type_t type = rd_kafka_event_type(event);
    if (type == RD_KAFKA_EVENT_FETCH) {
        const rd_kafka_message_t& message = *rd_kafka_event_message_next(event);
        throw_on_error(message.err);
        std::int64_t& next_offset = offsets_[message.partition];
        // A fetch from before the last assignment may be repeated after it.
        if (message.offset < next_offset) return false;
        next_offset = message.offset + 1;
        listener_.on_message(message.partition, message.offset,
                             {static_cast<const char*>(message.payload), message.len});
        return true;
    }
    if (type != RD_KAFKA_EVENT_ERROR) return false;
    if (rd_kafka_event_error(event) == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
        // The partition has stopped. A new assignment counts the missing offsets and restarts it.
        assigned_.clear();
        next_refresh_time_ = {};
        return false;
    }
    if (rd_kafka_event_error(event) != RD_KAFKA_RESP_ERR__PARTITION_EOF) {
        client_.report_error(event);
        return false;
    }
    const std::unique_ptr<rd_kafka_topic_partition_t, void (*)(rd_kafka_topic_partition_t*)> end{
        rd_kafka_event_topic_partition(event), rd_kafka_topic_partition_destroy};
    // Transaction markers occupy offsets, and must not count as missing once they are deleted.
    offsets_[end->partition] = std::max(offsets_[end->partition], end->offset);
    listener_.on_partition_end(end->partition);
    return true;
}

void Consumer::commit(const Offsets& offsets) {
    if (std::exchange(committed_, offsets) == offsets || offsets.empty()) return;
    // A failure is logged as a warning. The checkpoint's offsets do not depend on the commit.
    rd_kafka_commit(client_.get_handle(), make_partition_list(options_.topic, offsets).get(), 1);
}

}  // namespace knockon::kafka
