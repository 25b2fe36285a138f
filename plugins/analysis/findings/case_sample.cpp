#include "case_sample.hpp"

namespace knockon::findings {
namespace {

/// Maps `key` to [0, 1)  by multiplicative hashing.
double hash_to_unit_interval(cascade::CaseKey key) {
    return static_cast<double>((key ^ (key >> 29)) * 0x9e3779b97f4a7c15 >> 11) * 0x1p-53;
}

}  // namespace

bool CaseSample::contains(cascade::CaseKey key) const {
    constexpr double sampled_event_count = 400'000;
    return hash_to_unit_interval(key) * event_count_ < sampled_event_count;
}

void CaseSample::add(const Batch& batch) {
    const Traces log{batch};
    std::vector<std::uint32_t> selected;
    for (const std::uint32_t trace : log.rows()) {
        const cascade::CaseKey key = cascade::hash_case_id(log.cases[trace]);
        event_count_ += log.events_of(trace).size();
        if (!contains(key)) continue;
        selected.push_back(trace);
    }
    if (selected.empty()) return;
    if (selected.size() == log.size()) return spool_.append(batch);
    selected_.append(batch, selected, TextIs::borrowed);
    spool_.append(selected_.view());
    selected_.clear();
}

void CaseSample::for_each_batch(const std::function<void(const Traces&)>& visit) {
    spool_.for_each([&](const Batch& batch) { visit(Traces{batch}); });
}

}  // namespace knockon::findings
