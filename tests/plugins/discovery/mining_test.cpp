#include "alignment/quality.hpp"
#include "mining/inductive.hpp"
#include "oracles.hpp"
#include "support/catch.hpp"

namespace knockon::discovery {
namespace {

std::string mine_as_text(const test::LetterLog& log, double noise = 0) {
    std::string text = to_text(mine_tree(test::make_letter_variants(log), make_alphabet(), noise));
    std::erase_if(text, [](char character) { return character == ' ' || character == '\''; });
    return text;
}

TEST_CASE("each cut is found") {
    CHECK(mine_as_text({}) == "tau");
    CHECK(mine_as_text({{"AB", 1}, {"C", 1}}) == "X(->(A,B),C)");
    CHECK(mine_as_text({{"ABCD", 1}, {"ACBD", 1}, {"AED", 1}}) == "->(A,X(+(B,C),E),D)");
    CHECK(mine_as_text({{"A", 1}, {"ABA", 1}, {"ACABA", 1}}) == "*(A,X(B,C))");
    CHECK(mine_as_text({{"A", 1}, {"AB", 1}, {"ABC", 1}}) == "->(A,X(tau,->(B,X(tau,C))))");
}

TEST_CASE("each fall-through is applied") {
    CHECK(mine_as_text({{"", 1}, {"A", 1}}) == "X(tau,A)");
    CHECK(mine_as_text({{"AA", 1}}) == "*(A,tau)");
    // C is in each trace once.
    CHECK(mine_as_text({{"ABC", 1}, {"CAB", 1}, {"C", 1}}) == "+(C,X(tau,->(A,B)))");
    // Without A there is a cut.
    CHECK(mine_as_text({{"ABC", 1}, {"CAB", 1}, {"CC", 1}}) == "+(X(tau,A),X(tau,B),*(C,tau))");
    CHECK(mine_as_text({{"AB", 1}, {"ABAB", 1}}) == "*(->(A,B),tau)");
    CHECK(mine_as_text({{"AB", 1}, {"AAB", 1}, {"ABAB", 1}}) == "*(->(*(A,tau),B),tau)");
}

TEST_CASE("IMf filters infrequent behaviour") {
    const test::LetterLog log{{"ABC", 100}, {"CAB", 1}, {"", 1}};
    CHECK(mine_as_text(log, 0.2) == "->(A,B,C)");
    CHECK(mine_as_text(log) != "->(A,B,C)");
}

TEST_CASE("IM's model fits its log, in any case order") {
    RandomGenerator random{4};
    for (int iteration = 0; iteration < 600; ++iteration) {
        const ProcessTree source = random.draw_tree(1 + random.draw_index(10), 10);
        test::LetterLog log;
        for (int trace = random.draw_index(12); trace >= 0; --trace) {
            log.emplace_back(iteration % 2 == 0 ? random.draw_run(source) : random.draw_trace(8, 6),
                             1 + random.draw_index(9));
        }
        const event_log::Variants variants = test::make_letter_variants(log);
        std::vector<std::string> names = make_alphabet();
        const ProcessTree tree = mine_tree(variants, names, 0);
        CAPTURE(to_text(tree));
        REQUIRE(evaluate_model(variants, StateSpace{tree, names}, 1'000'000).deviations == 0);

        const test::LetterLog reversed{log.rbegin(), log.rend()};
        REQUIRE(mine_as_text(reversed) == mine_as_text(log));
        REQUIRE(mine_as_text(reversed, 0.3) == mine_as_text(log, 0.3));
    }
}

TEST_CASE("a model that would nest too deeply is rejected") {
    event_log::Variants log;
    std::vector<event_log::Activity> trace;
    std::vector<std::string> names;
    for (event_log::Activity activity = 0; activity < max_tree_depth / 2 + 10; ++activity) {
        trace.push_back(activity);
        names.push_back(std::to_string(activity));
        log.add(trace);
    }
    CHECK_THROWS_WITH(mine_tree(log, names, 0), contains_substring("1,000 levels"));
}

}  // namespace
}  // namespace knockon::discovery
