#include "sorted_cascade_output.hpp"

namespace knockon::builders {

template <class Consume>
void SortedCascadeOutput::drain_buffer(Consume consume) {
    std::ranges::sort(buffered_, {}, &cascade::ClosedCascade::id);
    BatchBuilder out{types::cascades()};
    for (const cascade::ClosedCascade& closed : buffered_) {
        closed.write_to(store_, out);
        const bool is_last = &closed == &buffered_.back();
        if (!is_last && out.table("members").size() < context_.batch_rows()) continue;
        consume(out.view());
        out.clear();
    }
    buffered_.clear();
}

void SortedCascadeOutput::spill_cascades() {
    if (buffered_.empty()) return;
    if (!spilled_) spilled_.emplace(context_, types::cascades(), context_.memory_budget() / 8);
    drain_buffer([&](const Batch& batch) { spilled_->add(batch); });
}

void SortedCascadeOutput::emit_all(const Batch& header) {
    context_.emit(header, output_);
    if (!spilled_) return drain_buffer([&](const Batch& batch) { context_.emit(batch, output_); });
    spill_cascades();
    while (const auto batch = spilled_->read_next_batch()) context_.emit(*batch, output_);
}

}  // namespace knockon::builders
