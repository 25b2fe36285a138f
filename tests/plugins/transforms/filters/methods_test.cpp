#include <cmath>

#include "chaotic_activities.hpp"
#include "conditional_probabilities.hpp"
#include "dgf.hpp"
#include "simple_heuristics.hpp"
#include "support/catch.hpp"
#include "support/letter_log.hpp"

namespace knockon::filters {
namespace {

using test::LetterLog;
using test::make_letter_sequence;

const LetterLog paper_log_1{{"ABCF", 100}, {"ADEF", 99}, {"ABDECF", 1}};
const LetterLog paper_log_2{{"SABCDGI", 32}, {"SABDCGI", 32}, {"SACBDGI", 32}, {"SACDBGI", 32},
                            {"SADBCGI", 32}, {"SADCBGI", 32}, {"SAEFHI", 80},  {"SAFEHI", 80}};

template <class Method>
Method fit_filter(Method method, const LetterLog& log) {
    for (int pass = 0; pass < (std::same_as<Method, Dgf> ? 2 : 1); ++pass) {
        for (const auto& [trace, cases] : log) {
            for (int copy = 0; copy < cases; ++copy) method.observe(make_letter_sequence(trace));
        }
        method.fit();
    }
    return method;
}

FilterDecision classify_letters(Filter& filter, std::string_view trace) {
    FilterDecision decision;
    filter.classify_trace(make_letter_sequence(trace), decision);
    return decision;
}

/// Returns the retained activities, or the reason for dropping the trace.
std::string filter_letters(Filter& filter, std::string trace) {
    const FilterDecision decision = classify_letters(filter, trace);
    if (decision.trace) return std::string{decision.trace->reason};
    for (const RemovalReason& event : decision.events) trace[*event.position] = ' ';
    std::erase(trace, ' ');
    return trace;
}

Dependency find_cell(const LetterLog& log, std::string_view pair,
                     const DependencySettings& settings = {}) {
    const auto ends = make_letter_sequence(pair);
    for (const Dependency& found : compute_dependencies(
             event_log::DirectlyFollows{test::make_letter_variants(log)}, settings)) {
        if (found.from == ends[0] && found.to == ends[1]) return found;
    }
    return {};
}

/// The cells of the paper's Fig. 3 that its worked examples quote.
Dgf make_figure_3_filter(const PenaltySettings& penalties = {}) {
    const std::pair<const char*, double> quoted[] = {{"AB", 0.88}, {"BC", 0.86}, {"CD", 0.86},
                                                     {"DE", 0.90}, {"EF", 0.01}, {"EG", 0.95},
                                                     {"GH", 0.92}, {"BD", 0.86}, {"DG", 0.01}};
    std::vector<Dependency> cells;
    for (const auto& [pair, mixed] : quoted) {
        const auto ends = make_letter_sequence(pair);
        cells.push_back({.from = ends[0],
                         .to = ends[1],
                         .mixed = mixed,
                         .parallel = pair == std::string{"BC"}});
    }
    Dgf dgf{{}, penalties};
    dgf.set_dependencies(cells);
    return dgf;
}

TEST_CASE("the paper's first log has the dependencies that it states") {
    CHECK(find_cell(paper_log_1, "AB").count == 101);
    CHECK(find_cell(paper_log_1, "AB").degree == Approx(0.99).margin(0.005));
    // The successor density of A is 100; D's predecessor density is 50, its successor density 100.
    CHECK(find_cell(paper_log_1, "AD").local ==
          Approx((std::tanh(0.99) + std::tanh(99.0 / 50)) / 2));
    CHECK(find_cell(paper_log_1, "DE").local == Approx(std::tanh(1)));
}

TEST_CASE("the paper's second log has two parallel blocks") {
    Dgf dgf = fit_filter(Dgf{{}, {.abandon = 0.9}}, paper_log_2);
    std::string block_sizes;
    for (const event_log::Activity activity : make_letter_sequence("SABCDEFGHI")) {
        block_sizes += std::to_string(dgf.get_matrix().get_block(activity).size);
    }
    CHECK(block_sizes == "1133322111");
    CHECK(filter_letters(dgf, "SAEFHI") == "SAEFHI");
    CHECK(classify_letters(dgf, "SAEHI").trace->missing == 1);
    CHECK(classify_letters(dgf, "SABGI").trace->factor == Approx(0.64));
}

TEST_CASE("a chain of loops is not a parallel block") {
    // A-B, B-C, C-D and D-E occur in both orders, but no trace has all five. F and G are parallel.
    const LetterLog log{{"SABAX", 50}, {"SBCBX", 50}, {"SCDCX", 50},
                        {"SDEDX", 50}, {"SFGX", 50},  {"SGFX", 50}};
    Dgf dgf = fit_filter(Dgf{{}, {}}, log);
    CHECK(dgf.get_matrix().get_block('B' - 'A').size == 1);
    CHECK(dgf.get_matrix().get_block('F' - 'A').size == 2);
    CHECK(filter_letters(dgf, "SBCBX") == "SBCBX");
    CHECK(std::ranges::count(dgf.get_cells(), true, &Dependency::parallel) == 2);

    Dgf untested = fit_filter(Dgf{{.parallel_support = 0}, {}}, log);
    CHECK(filter_letters(untested, "SBCBX") == "missing parallel events");
}

TEST_CASE("the paper's first worked example loses one event") {
    Dgf dgf = make_figure_3_filter();
    CHECK(filter_letters(dgf, "ABCDEFGH") == "ABCDEGH");
    CHECK(*classify_letters(dgf, "ABCDEFGH").events.at(0).factor == Approx(0.80).margin(0.005));
}

TEST_CASE("the paper's second worked example is dropped for its missing event") {
    Dgf dgf = make_figure_3_filter();
    const FilterDecision decision = classify_letters(dgf, "ABDGH");
    REQUIRE(decision.events.size() == 2);
    CHECK(*decision.events[0].factor == Approx(0.80).margin(0.005));
    CHECK(*decision.events[1].factor == Approx(0.64).margin(0.005));
    REQUIRE(decision.trace);
    CHECK(decision.trace->reason == "missing parallel events");
    CHECK(decision.trace->missing == 1);
    CHECK(*decision.trace->factor == Approx(0.51).margin(0.005));

    Dgf without_blocks = make_figure_3_filter({.parallel_blocks = false});
    CHECK(filter_letters(without_blocks, "ABDGH") == "ABD");
    Dgf reference_variant =
        make_figure_3_filter({.parallel_blocks = false, .drop_noisy_end = true});
    CHECK(filter_letters(reference_variant, "ABDGH") == "noisy end");
}

TEST_CASE("theta is the last count whose running sum, or own value, is below zeta") {
    const LetterLog log{{"AB", 5}, {"CD", 10}, {"EF", 15}, {"GH", 70}};
    CHECK(find_cell(log, "GH").global == Approx(std::tanh(70.0 / 10)));
    CHECK(find_cell(log, "AB", {.zeta = 0.15}).global == Approx(std::tanh(1)));
    CHECK(find_cell(log, "AB", {.theta = Theta::single}).global == Approx(std::tanh(5.0 / 15)));
    CHECK(find_cell(log, "AB", {.zeta = 0.01}).global == 1);
}

TEST_CASE("dependencies do not depend on the magnitude of the activity indices") {
    event_log::DirectlyFollows counts;
    for (const auto& [letters, cases] : paper_log_1) {
        std::vector<event_log::Activity> trace = make_letter_sequence(letters);
        for (event_log::Activity& activity : trace) activity *= 30;
        counts.add(trace, cases);
    }
    const DependencyMatrix matrix{compute_dependencies(counts, {})};
    CHECK(matrix.get_mixed(0, 30) == find_cell(paper_log_1, "AB").mixed);
    CHECK(matrix.get_mixed(90, 120) == find_cell(paper_log_1, "DE").mixed);
    CHECK(matrix.get_mixed(120, 90) == 0);
}

TEST_CASE("huge counts do not overflow") {
    CHECK(find_cell({{"AB", 2'000'000'000}, {"CD", 1}}, "AB").global == 1);
}

TEST_CASE("a punishment factor of 0 drops a trace at its first impossible step") {
    Dgf dgf = make_figure_3_filter({.punish = 0});
    CHECK(filter_letters(dgf, "ABCZ") == "too much noise");
}

TEST_CASE("the matrix filter conditions on up to `length` predecessors") {
    const LetterLog log{{"ABC", 50}, {"DBE", 50}, {"ABE", 1}, {"AB", 1}, {"BC", 1}};
    auto length_1_filter = fit_filter(ConditionalProbabilities{1, 0.05}, log);
    auto length_2_filter = fit_filter(ConditionalProbabilities{2, 0.05}, log);
    CHECK(filter_letters(length_1_filter, "ABE") == "ABE");
    CHECK(filter_letters(length_1_filter, "AB") == "unlikely end");
    CHECK(filter_letters(length_1_filter, "BC") == "unlikely step");
    CHECK(filter_letters(length_2_filter, "ABC") == "ABC");
    CHECK(classify_letters(length_2_filter, "ABE").trace->position == 2);
    CHECK(classify_letters(length_2_filter, "ABE").trace->measure == Approx(1.0 / 52));
}

TEST_CASE("the activity filter removes the chaotic activity and no other") {
    auto filter =
        fit_filter(ChaoticActivities{1}, {{"XABC", 5}, {"AXBC", 5}, {"ABXC", 5}, {"ABCX", 5}});
    CHECK(filter_letters(filter, "AXBC") == "ABC");
    // Four equally likely predecessors, and as many successors.
    CHECK(classify_letters(filter, "AXBC").events.at(0).measure == Approx(4));
}

TEST_CASE("the frequency filter keeps the most frequent activities up to each share") {
    const LetterLog log{{"ABD", 45}, {"ACD", 45}, {"EBD", 4}, {"ABE", 4}, {"AFD", 2}};
    auto filter = fit_filter(SimpleHeuristics{{.events = 0.9}}, log);
    CHECK(filter_letters(filter, "ACD") == "ACD");
    CHECK(filter_letters(filter, "AFD") == "AD");
    CHECK(filter_letters(filter, "EBD") == "rare start");
    CHECK(filter_letters(filter, "ABE") == "rare end");

    auto tied = fit_filter(SimpleHeuristics{{0.1, 0.1, 0.1}}, {{"AB", 5}, {"CD", 5}});
    CHECK(filter_letters(tied, "AB") + filter_letters(tied, "CD") == "ABCD");
}

}  // namespace
}  // namespace knockon::filters
