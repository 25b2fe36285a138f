#include "parsing/rows/repeated_hour.hpp"

namespace knockon::parsing {
namespace {

/// Microseconds by which the events of different cases may be out of order in a sorted file.
constexpr std::int64_t max_jitter = std::int64_t{5} * 60 * 1'000'000;

}  // namespace

bool RepeatedHourResolver::is_second_pass(std::int64_t time, std::int64_t repeat_length,
                                          bool is_same_case) const {
    if (previous_time_ == no_time) return false;
    const bool has_case_steps = case_steps_.ascending + case_steps_.descending > 0;
    const StepCounts steps = is_same_case && has_case_steps ? case_steps_ : file_steps_;
    const std::int64_t jitter = is_same_case ? 0 : max_jitter;
    const std::int64_t second_time = time + repeat_length;
    if (10 * steps.descending <= steps.ascending)
        return time < previous_time_ - jitter && previous_time_ <= second_time + repeat_length;
    return 10 * steps.ascending <= steps.descending && second_time <= previous_time_ + jitter;
}

void RepeatedHourResolver::resolve_block(const EventBlock& block) {
    if (!block.has_local_times) return;
    std::span<const RepeatedTimes> repeated = block.repeated_times;
    std::size_t word = 0;
    for (const CaseId& id : block.cases) {
        auto& record = reinterpret_cast<EventRecord&>(block.records[word]);
        const bool is_same_case = id.hash == previous_case_hash_;
        if (!repeated.empty() && repeated.front().record_word == word) {
            const std::int64_t end_repeat = repeated.front().end_repeat_length;
            const std::int64_t start_repeat = repeated.front().start_repeat_length;
            const std::size_t start_word = repeated.front().start_word;
            const auto start =
                start_word != 0 ? record.read_word<std::int64_t>(start_word) : no_time;
            if (start > record.time || is_second_pass(record.time, end_repeat, is_same_case))
                record.time += end_repeat;
            if (start_repeat != 0 && start + start_repeat <= record.time)
                block.records[word + start_word] += start_repeat;
            repeated = repeated.subspan(1);
        }
        if (previous_time_ != no_time) {
            const std::int64_t step = record.time - previous_time_;
            file_steps_.ascending += step > 0 ? 1 : 0;
            file_steps_.descending += step < -max_jitter ? 1 : 0;
            case_steps_.ascending += is_same_case && step > 0 ? 1 : 0;
            case_steps_.descending += is_same_case && step < 0 ? 1 : 0;
        }
        previous_time_ = record.time;
        previous_case_hash_ = id.hash;
        word += record.words;
    }
}

}  // namespace knockon::parsing
