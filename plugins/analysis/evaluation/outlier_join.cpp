#include "outlier_join.hpp"

namespace knockon::evaluation {
namespace {

/// Collects the entries with equal keys, which may span several batches.
class EqualKeyRun final {
public:
    EqualKeyRun(std::size_t input_count, const OutlierJoin::Visitor& visit)
        : visit_{visit}, entries_(input_count), groups_(input_count) {}

    void add(const schemas::OutlierRow& outlier, std::size_t input, std::uint32_t group) {
        if (outlier != outlier_) {
            flush();
            case_id_ = outlier.case_id.view();
            outlier_ = outlier;
            outlier_.case_id = Text{case_id_};
        }
        entries_[input].push_back(group);
        repeat_count_ = std::max(repeat_count_, entries_[input].size());
    }

    void flush() {
        for (std::size_t repeat = 0; repeat < repeat_count_; ++repeat) {
            std::ranges::transform(entries_, groups_.begin(), [&](const auto& input_entries) {
                return repeat < input_entries.size() ? Group{input_entries[repeat]} : Group{};
            });
            visit_(outlier_, groups_);
        }
        for (auto& input_entries : entries_) input_entries.clear();
        repeat_count_ = 0;
    }

private:
    const OutlierJoin::Visitor& visit_;
    std::string case_id_;
    schemas::OutlierRow outlier_;
    std::vector<std::vector<std::uint32_t>> entries_;  ///< The groups of each input.
    std::size_t repeat_count_ = 0;
    std::vector<Group> groups_;
};

}  // namespace

OutlierJoin::OutlierJoin(Context context)
    : input_count_{context.inputs().size()},
      batch_rows_{context.batch_rows()},
      sorted_{context, types::table(), context.memory_budget() / 4} {}

void OutlierJoin::add(std::size_t input, const schemas::OutlierRow& outlier, std::uint32_t group) {
    pending_.root()
        .add_row()
        .set("case", outlier.case_id)
        .set("from", outlier.segment.from)
        .set("to", outlier.segment.to)
        .set("start", outlier.start)
        .set("end", outlier.end)
        .set("input", input)
        .set("group", group);
    if (pending_.size() >= batch_rows_) flush_pending();
}

void OutlierJoin::flush_pending() {
    sorted_.add(pending_.view());
    pending_.clear();
}

void OutlierJoin::for_each(const Visitor& visit) {
    flush_pending();
    EqualKeyRun equal_keys{input_count_, visit};
    while (const std::optional<Batch> batch = sorted_.read_next_batch()) {
        const SegmentRows rows{*batch};
        const schemas::OutlierColumns outliers{rows.table};
        const auto inputs = rows.table.column<std::int64_t>("input");
        const auto groups = rows.table.column<std::int64_t>("group");
        for (const std::uint32_t row : rows.rows()) {
            equal_keys.add(outliers.get_row(row), inputs[row], groups[row]);
        }
    }
    equal_keys.flush();
}

}  // namespace knockon::evaluation
