#include "value_set.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <ranges>

#include "time/time_text.hpp"

namespace knockon::filters {
namespace {

template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional{number}
                                                                    : std::nullopt;
}

}  // namespace

ValueSet::ValueSet(std::span<const std::string> texts) : is_matched_(texts.size()) {
    for (const auto [index, text] : std::views::enumerate(texts)) {
        texts_.emplace(text, index);
        const auto number = parse_number<double>(text);
        if (number && !std::isnan(*number)) numbers_.emplace(*number, index);
        if (const auto integer = parse_number<std::int64_t>(text)) {
            integers_.emplace(*integer, index);
        } else if (number && std::abs(*number) < 0x1p53 && std::trunc(*number) == *number) {
            integers_.emplace(static_cast<std::int64_t>(*number), index);
        }
        if (boost::iequals(text, "true")) booleans_.emplace(true, index);
        if (boost::iequals(text, "false")) booleans_.emplace(false, index);
        if (const auto time = time::parse_iso_time(text)) times_.emplace(time->clock, index);
    }
}

std::vector<std::string> ValueSet::list_unmatched() const {
    std::vector<std::string> unmatched;
    for (const auto& [text, index] : texts_) {
        if (!is_matched_[index]) unmatched.push_back(text);
    }
    return unmatched;
}

}  // namespace knockon::filters
