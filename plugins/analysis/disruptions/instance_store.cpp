#include "instance_store.hpp"

#include "cascade/member_outlier.hpp"
#include "schemas/instances.hpp"

namespace knockon::disruptions {

void InstanceStore::add(const Batch& batch, const Calendar& calendar) {
    const schemas::InstanceRows rows{batch};
    const auto read_clock = [&](Time time) { return to_seconds(calendar.clock(time)); };
    records_.clear();
    for (const std::uint32_t case_row : rows.cases.rows()) {
        const auto case_hash = static_cast<std::uint32_t>(
            cascade::hash_case_id(rows.case_ids[case_row]) * 0x9e3779b97f4a7c15 >> 32);
        const RowRange instances = rows.instances.rows_of(case_row);
        for (const std::uint32_t row : instances) {
            InstanceRecord& record = records_.emplace_back();
            record.end = rows.ends.has(row) ? read_clock(rows.ends[row]) : InstanceRecord::never;
            const double start = rows.starts.has(row) ? read_clock(rows.starts[row]) : record.end;
            record.enabled = rows.enabled.has(row) ? read_clock(rows.enabled[row]) : start;
            if (rows.starts.has(row) && !record.is_censored()) record.service = record.end - start;
            record.case_hash = case_hash;
            record.activity = activities_.intern(rows.activities[row]);
            record.predecessor = activities_.intern(rows.predecessors[row]);
            record.resource = resources_.intern(rows.resources[row]);
            record.begins_case = row == instances.first;
            if (record.enabled > record.end || record.enabled == InstanceRecord::never) {
                throw std::runtime_error{"an activity instance of the case \"" +
                                         std::string{rows.case_ids[case_row].view()} +
                                         "\" has no time, or ends before it is enabled"};
            }

            counts_.resize(activities_.size());
            counts_[record.activity].wait_count += record.has_predecessor();
            counts_[record.activity].entry_count += record.begins_case;
            time_range_.begin = std::min(time_range_.begin, record.enabled);
            time_range_.end =
                std::max(time_range_.end, record.is_censored() ? record.enabled : record.end);
        }
    }
    if (records_.empty()) return;
    static_assert(sizeof(InstanceRecord) % sizeof(std::uint64_t) == 0);
    spool_->append_block({reinterpret_cast<const std::uint64_t*>(records_.data()),
                          std::span{records_}.size_bytes() / sizeof(std::uint64_t)});
    if (!labels_) return;

    std::vector<KnockonColumn> columns;
    for (const char* name : {"activity", "enabled", "end"}) {
        if (const KnockonColumn* column = rows.instances.find(name)) columns.push_back(*column);
    }
    std::array tables{rows.cases.abi(), rows.instances.abi()};
    tables[1].columns = columns.data();
    tables[1].column_count = columns.size();
    KnockonBatch labels = batch.abi();
    labels.tables = tables.data();
    labels_->append(Batch{labels});
}

bool InstanceStore::load_records(std::size_t block_index) {
    const std::span<const std::uint64_t> block = spool_->read_block(block_index);
    if (block.empty()) return false;
    records_.resize(block.size_bytes() / sizeof(InstanceRecord));
    std::memcpy(static_cast<void*>(records_.data()), block.data(), block.size_bytes());
    return true;
}

void InstanceStore::visit_cases(const CaseVisitor& visit) {
    const auto is_same_case = [](const InstanceRecord&, const InstanceRecord& next) {
        return !next.begins_case;
    };
    for (std::size_t index = 0; load_records(index); ++index) {
        for (const auto instances : records_ | std::views::chunk_by(is_same_case)) visit(instances);
    }
}

void InstanceStore::visit_instances(
    const std::function<void(const InstanceRecord&, const InstanceLabel&)>& visit) {
    std::size_t block_index = 0;
    labels_->for_each([&](const Batch& batch) {
        load_records(block_index++);
        const schemas::InstanceRows rows{batch};
        auto record = records_.begin();
        for (const std::uint32_t case_row : rows.cases.rows()) {
            for (const std::uint32_t row : rows.instances.rows_of(case_row)) {
                visit(*record++, {rows.case_ids[case_row], rows.enabled[row], rows.ends.get(row)});
            }
        }
    });
}

}  // namespace knockon::disruptions
