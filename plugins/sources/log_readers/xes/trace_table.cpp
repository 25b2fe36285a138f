#include "xes/trace_table.hpp"

#include "storage/memory_limit.hpp"

namespace knockon::log_readers::xes {

void TraceTable::drop_trace() {
    dropped_.push_back(rows_.size() - 1);
    in_order_ = false;
}

void TraceTable::emit() {
    if (!in_order_) {
        emit_sorted();
    } else if (rows_.size() > 0 || get_header().size() > 0) {
        context_.emit(rows_.view());
    }
    rows_.clear();
    positions_.clear();
    dropped_.clear();
    in_order_ = true;
}

void TraceTable::check_size() const {
    const std::size_t bytes = rows_.bytes() + positions_.size() * sizeof(EventPosition);
    if (positions_.size() <= batch_rows_ ||
        !storage::exceeds_memory_budget(bytes, context_.memory_budget()))
        return;
    throw std::runtime_error{
        "one trace, or the events outside any trace, exceed the memory limit; raise "
        "--memory-limit"};
}

void TraceTable::emit_sorted() {
    std::ranges::sort(positions_,
                      [](const EventPosition& a, const EventPosition& b) { return a.precedes(b); });
    const Batch source = rows_.view();
    auto position = positions_.begin();
    for (std::uint32_t trace = 0; trace < source.size();) {
        BatchBuilder out{types::log()};
        if (trace == 0) out.append_headers(source);
        std::vector<std::uint32_t> trace_rows;
        std::vector<std::uint32_t> event_rows;
        std::vector<std::uint32_t> counts;
        for (; trace < source.size() && event_rows.size() < batch_rows_; ++trace) {
            const auto first = position;
            while (position != positions_.end() && position->trace == trace) ++position;
            if (std::ranges::binary_search(dropped_, trace)) continue;
            trace_rows.push_back(trace);
            counts.push_back(position - first);
            for (auto event = first; event != position; ++event) event_rows.push_back(event->row);
        }
        TableBuilder& events = out.table("events");
        out.root().add_rows(trace_rows.size());
        out.root().gather(0, source.root(), trace_rows, TextIs::borrowed);
        events.add_rows_for_each(counts);
        events.gather(0, source.table("events"), event_rows, TextIs::borrowed);
        context_.emit(out);
    }
}

}  // namespace knockon::log_readers::xes
