// A consumer of all partitions of one topic, which tracks its own offsets.
#pragma once

#include "client.hpp"
#include "start_offsets.hpp"

namespace knockon::kafka {

struct ConsumerOptions : ClientOptions {
    std::string group = "knockon";
    StartPosition start = StartPosition::earliest;
    OnMissingOffsets on_missing = OnMissingOffsets::fail;

    void declare(OptionList& list);

    /// Also throws OptionError for a setting that the consumer depends on.
    void check() const;
};

/// Assigns the partitions to itself instead of joining the group, because a cascade needs all of
/// them. The group only receives the committed offsets.
class Consumer final {
public:
    class Listener {
    public:
        virtual void on_assignment(std::span<const std::int32_t> partitions) = 0;
        virtual void on_message(std::int32_t partition, std::int64_t offset,
                                std::string_view value) = 0;
        virtual void on_partition_end(std::int32_t partition) = 0;

    protected:
        ~Listener() = default;
    };

    /// Resumes at `offsets` and updates them; if they are empty, begins at `options.start`. The
    /// references must outlive this.
    Consumer(const ConsumerOptions& options, Offsets& offsets, Listener& listener, Context context);
    Consumer(const Consumer&) = delete;
    Consumer& operator=(const Consumer&) = delete;
    ~Consumer();

    /// Dispatches pending events to the listener, and blocks for 10 ms if there are none. Returns
    /// whether a message or the end of a partition arrived. Periodically queries the partitions,
    /// which blocks for up to 2 s if the brokers do not respond.
    bool poll();

    /// Commits asynchronously. The destructor waits for the broker's response.
    void commit(const Offsets& offsets);

private:
    /// These return std::nullopt if the brokers do not respond.
    std::optional<std::vector<std::int32_t>> query_partitions() const;
    std::optional<OffsetRanges> query_ranges(std::span<const std::int32_t> partitions) const;
    std::optional<Offsets> query_start_offsets(const OffsetRanges& ranges) const;

    /// Assigns the partitions if there are new ones. Has no effect if a query fails.
    void refresh_assignment();
    void handle_missing_offsets(const OffsetRanges& ranges);
    bool dispatch_event(rd_kafka_event_t* event);

    const ConsumerOptions& options_;
    Offsets& offsets_;
    Listener& listener_;
    Context context_;
    Offsets committed_;
    std::vector<std::int32_t> assigned_;  ///< Empty until the offsets have been validated.
    std::chrono::steady_clock::time_point next_refresh_time_;
    Client client_;
    Queue queue_{nullptr, rd_kafka_queue_destroy};
};

}  // namespace knockon::kafka
