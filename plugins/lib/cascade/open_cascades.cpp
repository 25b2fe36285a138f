#include "cascade/open_cascades.hpp"

namespace knockon::cascade {

OpenCascades::OpenCascades(const Options& options, OnClose on_close, OnActiveCount on_active_count)
    : options_{options},
      on_close_{std::move(on_close)},
      on_active_count_{std::move(on_active_count)},
      builder_{options.rule,
               options.activity_threshold,
               options.on_multiple,
               {[this](const Cascade& cascade, Time close_time) {
                    newly_closed_.emplace_back(close_time, cascade);
                },
                [this](Time time, std::int64_t active_count) {
                    if (on_active_count_ && !is_replaying_) on_active_count_(time, active_count);
                }}} {
    builder_.set_limits(options.limits);
}

const CascadeNode& OpenCascades::add_outlier(const InputOutlier& input, Time time) {
    advance_to(time);
    if (options_.is_resumable) journal_.push_back({input, time, builder_.get_last_id()});
    return builder_.add_outlier(*input.outlier, time);
}

void OpenCascades::advance_to(Time time) {
    time_ = std::max(time_, time);
    builder_.advance_to(time);
    if (newly_closed_.empty()) return;
    std::ranges::sort(newly_closed_, {},
                      [](const auto& entry) { return std::pair{entry.first, entry.second.id}; });
    for (auto& [close_time, cascade] : newly_closed_) {
        if (options_.is_resumable) trim_journal(cascade);
        on_close_(std::move(cascade), close_time);
    }
    newly_closed_.clear();
}

void OpenCascades::trim_journal(const ClosedCascade& cascade) {
    for (const auto* member : cascade.members) StoredOutlier::downcast(member).is_closed = true;
    while (!journal_.empty() && journal_.front().is_closed()) journal_.pop_front();
}

MemberSlots OpenCascades::prepare_compaction() {
    std::erase_if(journal_, std::mem_fn(&JournalEntry::is_closed));
    MemberSlots slots = builder_.get_member_slots();
    for (JournalEntry& entry : journal_) slots.push_back(&entry.input.outlier);
    return slots;
}

Time OpenCascades::find_min_start() const {
    return journal_.empty() ? Time::max() : Outlier{journal_.front().input.outlier}.start();
}

void OpenCascades::transfer_state(Archive& archive, OutlierStore& store) {
    std::erase_if(journal_, std::mem_fn(&JournalEntry::is_closed));
    std::size_t count = journal_.size();
    std::int64_t last_id = builder_.get_last_id();
    archive(count, last_id, time_);
    journal_.resize(count);
    for (JournalEntry& entry : journal_) {
        entry.input.transfer_state(archive, store);
        archive(entry.time, entry.last_id);
    }
    if (!archive.restoring()) return;

    is_replaying_ = true;
    for (const JournalEntry& entry : journal_) {
        builder_.set_last_id(entry.last_id);
        builder_.add_outlier(*entry.input.outlier, entry.time);
    }
    builder_.advance_to(time_);
    builder_.set_last_id(last_id);
    is_replaying_ = false;
}

}  // namespace knockon::cascade
