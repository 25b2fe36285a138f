#include "alignment/precision.hpp"
#include "alignment/quality.hpp"
#include "oracles.hpp"
#include "support/catch.hpp"

namespace knockon::discovery {
namespace {

StateSpace make_state_space(const ProcessTree& tree) {
    std::vector<std::string> names = make_alphabet();
    return {tree, names};
}

std::string format_moves_except(const std::vector<Move>& moves, Move::Kind excluded_kind) {
    std::string letters;
    for (const Move move : moves) {
        if (move.kind != excluded_kind) letters += static_cast<char>('A' + move.activity);
    }
    return letters;
}

TEST_CASE("alignments are runs of the model, with the cost that a brute-force search finds") {
    RandomGenerator random{1};
    for (int iteration = 0; iteration < 400; ++iteration) {
        const ProcessTree tree = random.draw_tree(1 + random.draw_index(6), 4);
        const TokenGame game{tree};
        const StateSpace space = make_state_space(tree);
        Aligner aligner{space, 100'000};
        for (int attempt = 0; attempt < 4; ++attempt) {
            const std::string trace = random.draw_trace(6, 5);
            CAPTURE(to_text(tree), trace);
            const std::vector<Move> moves = aligner.align_trace(test::make_letter_sequence(trace));
            const auto matched = std::ranges::count(moves, Move::Kind::synchronous, &Move::kind);
            REQUIRE(std::ssize(moves) - matched == game.count_deviations(trace));
            REQUIRE(format_moves_except(moves, Move::Kind::model) == trace);
            REQUIRE(game.count_deviations(format_moves_except(moves, Move::Kind::log)) == 0);
        }
    }
}

TEST_CASE("a log generated from a tree has no deviation") {
    RandomGenerator random{2};
    for (int iteration = 0; iteration < 200; ++iteration) {
        const ProcessTree tree = random.draw_tree(1 + random.draw_index(14), 12);
        test::LetterLog log;
        for (int trace = 0; trace < 20; ++trace) log.emplace_back(random.draw_run(tree), 1);
        CAPTURE(to_text(tree));
        REQUIRE(evaluate_model(test::make_letter_variants(log), make_state_space(tree), 1'000'000)
                    .deviations == 0);
    }
}

TEST_CASE("replay and the token game agree on which traces fit") {
    RandomGenerator random{6};
    for (int iteration = 0; iteration < 600; ++iteration) {
        const ProcessTree tree = random.draw_tree(1 + random.draw_index(6), 3);
        const std::string trace = random.draw_trace(4, 3);
        CAPTURE(to_text(tree), trace);
        const ReplayResult actual =
            replay_log(test::make_letter_variants({{trace, 1}}), make_state_space(tree), 100'000);
        REQUIRE(actual.fits[0] == (TokenGame{tree}.count_deviations(trace) == 0));
    }
}

TEST_CASE("enabled activities are counted exactly, however many the model has") {
    const int activities = GENERATE(64, 65, 200);
    ProcessTree tree{Operator::parallel};
    for (int number = 1; number < activities; ++number) {
        tree.add_child(ProcessTree::make_leaf(std::to_string(number)));
    }
    tree = make_binary_tree(Operator::choice, ProcessTree::make_leaf("A"), tree);
    CHECK(replay_log(test::make_letter_variants({{"A", 1}}), make_state_space(tree), 1000)
              .edges.enabled == activities);
}

TEST_CASE("a trace that fits may be longer than max_states") {
    const ProcessTree tree = make_binary_tree(Operator::loop, ProcessTree::make_leaf("A"), {});
    const auto log = test::make_letter_variants({{std::string(5000, 'A'), 1}});
    CHECK(evaluate_model(log, make_state_space(tree), 100).fitting_cases == 1);
}

TEST_CASE("escaping edges are those of the token game") {
    RandomGenerator random{3};
    for (int iteration = 0; iteration < 150; ++iteration) {
        const ProcessTree tree = random.draw_tree(1 + random.draw_index(6), 4);
        test::LetterLog log;
        for (int trace = 0; trace < 8; ++trace) {
            log.emplace_back(trace % 2 == 0 ? random.draw_run(tree) : random.draw_trace(4, 5),
                             1 + trace);
        }
        std::map<std::string, std::pair<int, std::set<char>>> prefixes;
        for (const auto& [trace, cases] : log) {
            for (std::size_t length = 0; length < trace.size(); ++length) {
                prefixes[trace.substr(0, length)].first += cases;
                prefixes[trace.substr(0, length)].second.insert(trace[length]);
            }
        }
        EscapingEdges expected;
        const TokenGame game{tree};
        for (const auto& [prefix, observed] : prefixes) {
            for (const char next : game.find_enabled_after(prefix)) {
                expected.enabled += observed.first;
                expected.escaping += observed.second.contains(next) ? 0 : observed.first;
            }
        }
        CAPTURE(to_text(tree));
        const EscapingEdges actual =
            replay_log(test::make_letter_variants(log), make_state_space(tree), 100'000).edges;
        REQUIRE(actual.enabled == expected.enabled);
        REQUIRE(actual.escaping == expected.escaping);
    }
}

TEST_CASE("wide concurrency needs few states") {
    ProcessTree tree{Operator::parallel};
    for (const std::string& name : make_alphabet()) tree.add_child(ProcessTree::make_leaf(name));
    // Six of the 26 activities are missing, and three are doubled.
    const auto log = test::make_letter_variants({{"TSRQPONMLKJIHGFEDCBAAKT", 1}});
    CHECK(evaluate_model(log, make_state_space(tree), 1000).deviations == 9);
    CHECK_THROWS_AS(evaluate_model(log, make_state_space(tree), 10), TooManyStates);
}

TEST_CASE("deep nesting does not take exponential time") {
    const Operator kind = GENERATE(Operator::loop, Operator::inclusive);
    ProcessTree tree = make_binary_tree(Operator::choice, {}, ProcessTree::make_leaf("A"));
    for (int depth = 0; depth < 100; ++depth) {
        std::vector<ProcessTree> children(2);
        children[kind == Operator::loop ? 0 : 1] = std::move(tree);
        tree = ProcessTree{kind, "", std::move(children)};
    }
    CHECK(evaluate_model(test::make_letter_variants({{"AB", 1}}), make_state_space(tree), 100'000)
              .deviations == 1);
}

TEST_CASE("a model with many leaves for one activity throws at max_states") {
    ProcessTree tree{Operator::parallel};
    tree.children.assign(2000, ProcessTree::make_leaf("A"));
    const auto log = test::make_letter_variants({{"AAAAAA", 1}});
    CHECK_THROWS_AS(evaluate_model(log, make_state_space(tree), 100'000), TooManyStates);
    CHECK_THROWS_AS(replay_log(log, make_state_space(tree), 100'000), TooManyStates);
}

}  // namespace
}  // namespace knockon::discovery
