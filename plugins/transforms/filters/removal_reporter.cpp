#include "removal_reporter.hpp"

#include "schemas/table_header.hpp"

namespace knockon::filters {

void RemovalReporter::fill_row(TableBuilder::Row row, const RemovedItem& item,
                               const RemovalReason& removal,
                               std::optional<Symbol> predecessor) const {
    row.set("case", item.case_id)
        .set("removed", item.level == Level::trace ? "trace" : "event")
        .set("events", item.event_count)
        .set("reason", removal.reason)
        .set("activity", item.activity)
        .set("time", item.time)
        .set("after", predecessor)
        .set(format_.measure_column, removal.measure);
    if (format_.has_factor) row.set("factor", removal.factor).set("missing", removal.missing);
}

void RemovalReporter::add(const RemovedItem& item, const RemovalReason& removal,
                          const event_log::ActivityIndex& activities) {
    removed_.event_count += static_cast<std::int64_t>(item.event_count);
    removed_.case_count += item.level == Level::trace ? 1 : 0;
    if (!context_.connected(removed_output)) return;

    std::optional<Symbol> predecessor;
    if (removal.predecessor) predecessor = activities.get_name(*removal.predecessor);
    fill_row(rows_.root().add_row(), item, removal, predecessor);
    context_.emit_if_full(rows_, removed_output);
}

void RemovalReporter::flush() {
    if (rows_.size() > 0) context_.emit(rows_, removed_output);
    count_removals(context_, std::exchange(removed_, {}));
}

void RemovalReporter::finish() {
    schemas::emit_table_header(context_, removed_output,
                               "Removed by " + std::string{context_.name()},
                               [&](TableBuilder::Row row) { fill_row(row, {}, {}, std::nullopt); });
}

}  // namespace knockon::filters
