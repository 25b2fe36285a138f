#include "parsing/rows/column_words.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <string>
#include <utility>

namespace knockon::parsing {
namespace {

/// By NameHint, separated by bars. A space matches the start or the end of a word.
constexpr std::array<std::string_view, 6> hint_patterns{
    " start| begin| began| from | von | debut| début| inicio| anfang",
    " end| complet| finish| stop| done | clos| until | to | bis | fin | eind| termin| fertig",
    "time|tim |tm |zeit|zet |uzt |uhr|clock|heure|tijd|hora| ora ",
    "duration|dauer|durée|duur|duraci|elapsed|length|spent|wait| lead|cycle|processing|total|"
    "handling|effort|bearbeitungszeit|laufzeit|wartezeit|durata",
    " due|deadline|birth| dob |expir| valid| sla |frist|fällig|chéance|"
    "echeance|limite|límite|vencim|scadenz|termin |geburt|naissance|nacimiento",
    " plan|target|schedul|expect|estimat| eta |promis| soll| export| extract|"
    " etl | load| import| sync| ingest",
};

/// "endDate_2" becomes " end date  ".
std::string split_words(std::string_view name) {
    std::string words = " ";
    bool follows_lower_case = false;
    for (const char c : name) {
        const bool is_upper_case = c >= 'A' && c <= 'Z';
        const bool is_lower_case = (c >= 'a' && c <= 'z') || (c & 0x80) != 0;
        if (is_upper_case && follows_lower_case) words += ' ';
        words += is_upper_case ? static_cast<char>(c | 0x20) : is_lower_case ? c : ' ';
        follows_lower_case = is_lower_case;
    }
    return words + ' ';
}

}  // namespace

bool has_name_hint(std::string_view column, NameHint hint) {
    const std::string words = split_words(column);
    return std::ranges::any_of(
        std::views::split(hint_patterns[std::to_underlying(hint)], '|'),
        [&](const auto& pattern) { return words.contains(std::string_view{pattern}); });
}

}  // namespace knockon::parsing
