// The instances of a log, kept for several passes.
#pragma once

#include <knockon/calendar.hpp>
#include <knockon/context.hpp>

#include "attribution/disruption.hpp"
#include "storage/word_spool.hpp"

namespace knockon::disruptions {

/// Numbers symbols densely, in order of first use.
class SymbolIndex final {
public:
    /// `no_index` for the absent symbol.
    std::uint32_t intern(Symbol symbol) {
        if (symbol.id() >= indices_.size()) indices_.resize(symbol.id() + 1, no_index);
        std::uint32_t& index = indices_[symbol.id()];
        if (index == no_index && symbol) {
            index = symbols_.size();
            symbols_.push_back(symbol);
        }
        return index;
    }

    Symbol get_symbol(std::uint32_t index) const {
        return index == no_index ? Symbol{} : symbols_[index];
    }
    std::size_t size() const { return symbols_.size(); }

private:
    std::vector<std::uint32_t> indices_;
    std::vector<Symbol> symbols_;
};

inline double to_seconds(Time time) {
    return Seconds{time.time_since_epoch()}.count();
}

/// What names an instance in a report.
struct InstanceLabel {
    Text case_id;
    Time enabled;
    std::optional<Time> end;
};

/// Keeps its records in a spool, and so on disk beyond the memory limit.
class InstanceStore final {
public:
    InstanceStore(Context context, bool has_labels) : spool_{storage::make_word_spool(context)} {
        if (has_labels) labels_ = context.create_spool();
    }

    /// Takes a batch of `schemas::get_instances_type()`.
    void add(const Batch& batch, const Calendar& calendar);
    void visit_cases(const CaseVisitor& visit);
    /// The store must have labels.
    void visit_instances(
        const std::function<void(const InstanceRecord&, const InstanceLabel&)>& visit);

    const SymbolIndex& get_activities() const { return activities_; }
    const SymbolIndex& get_resources() const { return resources_; }
    std::span<const ActivityCounts> get_counts() const { return counts_; }
    /// Has no positive length if the store is empty.
    TimeRange get_time_range() const { return time_range_; }

private:
    /// Returns false past the last block.
    bool load_records(std::size_t block_index);

    std::unique_ptr<storage::WordSpool> spool_;
    /// For each block, its batch with only the columns of the labels.
    std::optional<Spool> labels_;
    SymbolIndex activities_;
    SymbolIndex resources_;
    std::vector<ActivityCounts> counts_;
    TimeRange time_range_{InstanceRecord::never, -InstanceRecord::never};
    std::vector<InstanceRecord> records_;
};

}  // namespace knockon::disruptions
