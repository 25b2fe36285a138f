#include <knockon/context.hpp>
#include <knockon/options.hpp>

#include "pipeline/scalars.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

/// Returns the value that a component receives for an unset option with `default_value`.
template <class T>
T round_trip_default(T default_value) {
    OptionList list;
    list.add("option", default_value, "");
    const host::OptionInfo option{list.abi()[0]};
    KnockonValue value{.present = 1};
    std::string text;
    REQUIRE(host::read_scalar(option, *host::parse_default(option).get("value"), value, text));
    value.text = detail::to_abi(text);
    list.assign(&value);
    return default_value;
}

TEST_CASE("an option's default reaches its component unchanged") {
    using std::chrono::hours;
    const Time midnight{std::chrono::sys_days{std::chrono::March / 4 / 1960}};
    for (const Time time : {midnight, midnight + hours{9}, midnight + Duration{61'000'050}}) {
        CHECK((round_trip_default(time) == time));
    }
    CHECK((round_trip_default(Duration{hours{36}}) == hours{36}));
    CHECK(round_trip_default(0.1) == 0.1);
    CHECK(round_trip_default(std::string{"\"a\\b\"\t\r\n"}) == "\"a\\b\"\t\r\n");
}

TEST_CASE("shell_word round-trips through bash") {
    const std::string text = GENERATE("7d", "it's", "a b", "$HOME", "[\"x\"]", "*", "~", "é`");
    CHECK(Workspace{}.run_checked("printf %s " + shell_word(text)).stdout_text == text);
}

}  // namespace
}  // namespace knockon::test
