#include <map>
#include <random>

#include "grouping/case_grouper.hpp"
#include "support/catch.hpp"

namespace knockon::log_readers {
namespace {

class VectorSpool final : public storage::WordSpool {
public:
    void append_block(std::span<const parsing::Word> block) override {
        blocks_.emplace_back(block.begin(), block.end());
    }
    std::span<const parsing::Word> read_block(std::size_t index) override {
        return index < blocks_.size() ? blocks_[index] : std::span<const parsing::Word>{};
    }

private:
    std::vector<std::vector<parsing::Word>> blocks_;
};

/// (time, row) for each event of each case.
using GroupedRows =
    std::vector<std::pair<std::string, std::vector<std::pair<std::int64_t, parsing::Word>>>>;

struct GroupingScenario {
    std::size_t rows;
    std::size_t cases;
    std::size_t budget;
    std::size_t min_spool_count;
};

GroupedRows read_all_traces(CaseGrouper& grouper) {
    while (grouper.prepare_output()) {
    }
    GroupedRows grouped;
    while (auto partition = grouper.read_partition()) {
        PartitionTraces traces{std::move(*partition)};
        traces.sort_by_time({});
        for (std::size_t trace = 0; trace < traces.size(); ++trace) {
            grouped.push_back({std::string{traces.get_case_id(trace)}, {}});
            for (const parsing::EventRecord* event : traces.get_events(trace, trace + 1)) {
                grouped.back().second.emplace_back(event->time, event->data()[event->words - 1]);
            }
        }
    }
    return grouped;
}

TEST_CASE("grouping gives the same traces under any memory budget") {
    const auto scenario =
        GENERATE(GroupingScenario{30'000, 9'000, 1 << 30, 0},
                 GroupingScenario{30'000, 9'000, 1'500'000, 1},  // records spill
                 GroupingScenario{20'000, 3, 40'000, 129},       // runs are merged early
                 GroupingScenario{9'000, 3'000, 25'000, 200});   // partitions overflow
    std::size_t spools = 0;
    CaseGrouper grouper{scenario.budget, [&] {
                            ++spools;
                            return std::make_unique<VectorSpool>();
                        }};
    std::mt19937 random{3};
    GroupedRows expected;
    std::map<std::string, std::size_t> positions;
    for (parsing::Word row = 0; row < scenario.rows;) {
        std::vector<parsing::CaseId> ids;
        std::vector<parsing::Word> records;
        for (; ids.size() < 100; ++row) {
            const std::size_t number = random() % scenario.cases;
            const std::string id = std::string(number % 30, 'c') + std::to_string(number);
            const auto [known, added] = positions.emplace(id, expected.size());
            if (added) expected.push_back({id, {}});
            const std::uint32_t words = row % 5000 == 0 ? 3000 : 3 + row % 3;
            const parsing::EventRecord head{
                static_cast<std::int64_t>(random() % 8) - 4, 1, 0, 0, 0, words};
            expected[known->second].second.emplace_back(head.time, row);
            ids.emplace_back(known->first);
            records.resize(records.size() + words, row);
            std::memcpy(&records[records.size() - words], &head, sizeof head);
        }
        grouper.add(ids, records);
        grouper.refill_reserve();
    }
    for (auto& trace : expected) std::ranges::sort(trace.second);

    const bool same = read_all_traces(grouper) == expected;
    CHECK(same);
    CHECK(spools >= scenario.min_spool_count);
    CHECK(grouper.has_spilled() == (scenario.min_spool_count > 0));
}

TEST_CASE("cases with colliding hashes get distinct numbers") {
    std::vector<parsing::CaseId> ids;
    for (const char* id : {"order 10001", "order 10002", "order", "order 10002", "order 10001"}) {
        ids.emplace_back(id).hash = 5;
    }
    const std::vector<std::uint64_t> rows{0, 1, 2, 3, 4};
    std::vector<std::uint32_t> numbers(ids.size());
    CaseIndex index{1 << 20};
    for (int round = 0; round < 2; ++round) {
        index.assign_numbers(ids, rows, numbers);
        CHECK(numbers == std::vector<std::uint32_t>{0, 1, 2, 1, 0});
    }
}

}  // namespace
}  // namespace knockon::log_readers
