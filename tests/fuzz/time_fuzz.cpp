#include <cstdlib>
#include <stdexcept>

#include "time/packed_time.hpp"
#include "time/time_parser.hpp"

namespace {

namespace timing = knockon::time;

/// Every parsed time must round-trip through ISO 8601.
void check_time(timing::TimeParser& parser, std::string_view text) {
    // A packed time is not UTF-8, so only a decoder of binary columns can produce one.
    if (timing::PackedTime::is_packed(text)) return;
    const timing::ParsedTime parsed = parser.parse(text, text.size() % 2 == 0);
    if (parsed.format == timing::TimeFormat::invalid) return;
    if (parsed.format == timing::TimeFormat::ambiguous) timing::infer_time_pattern(text, true);
    const std::string written = timing::format_iso_time(parsed.time);
    const bool beyond_the_years = written.starts_with('+') || written.starts_with("0000");
    if (!beyond_the_years && timing::parse_iso_time(written).value().clock != parsed.time) {
        std::abort();
    }
}

}  // namespace

/// The input is a time, or a pattern, a line break and a time.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static timing::TimeParser default_parser{"", "Europe/Berlin"};
    const std::string_view text{reinterpret_cast<const char*>(data), size};
    check_time(default_parser, text);
    if (const std::size_t end = text.find('\n'); end != std::string_view::npos) {
        default_parser.parse_date_and_clock(text.substr(0, end), text.substr(end + 1), false);
        try {
            timing::TimeParser patterned{text.substr(0, end)};
            check_time(patterned, text.substr(end + 1));
        } catch (const std::invalid_argument&) {
            return 0;
        }
    }
    return 0;
}
