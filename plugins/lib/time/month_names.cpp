#include "time/month_names.hpp"

#include <dlfcn.h>
#include <unicode/stringoptions.h>
#include <unicode/udat.h>
#include <unicode/ustring.h>

#include <array>
#include <mutex>
#include <stdexcept>

namespace knockon::time {
namespace {

constexpr std::array default_locales{"bg", "ca", "cs", "da", "de", "de_AT", "el", "es", "et", "fi",
                                     "fr", "hr", "hu", "id", "it", "lt",    "lv", "nb", "nl", "pl",
                                     "pt", "ro", "ru", "sk", "sl", "sv",    "tr", "uk"};
constexpr std::int32_t max_name_length = 64;
constexpr std::size_t min_abbreviation_length = 3;

/// Linking ICU would slow the start of every run.
void* load_icu_symbol(const char* name) {
    static void* const library = ::dlopen("libicui18n.so." U_ICU_VERSION_SHORT, RTLD_LAZY);
    if (void* symbol = library != nullptr ? ::dlsym(library, name) : nullptr) return symbol;
    throw std::runtime_error{
        "month names other than English need the package libicu" U_ICU_VERSION_SHORT};
}

// ICU's headers define each function's name as a macro that appends the version.
#define KNOCKON_STRINGIFY(name) #name
#define KNOCKON_ICU(name) \
    reinterpret_cast<decltype(&(name))>(load_icu_symbol(KNOCKON_STRINGIFY(name)))

/// Folds the letter case, and drops the period of an abbreviation.
std::u16string fold_name(std::u16string_view name) {
    if (name.ends_with(u'.')) name.remove_suffix(1);
    std::array<char16_t, max_name_length> folded{};
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t length = KNOCKON_ICU(u_strFoldCase)(
        folded.data(), max_name_length, name.data(), name.size(), U_FOLD_CASE_DEFAULT, &status);
    return status > U_ZERO_ERROR ? std::u16string{} : std::u16string(folded.data(), length);
}

using MonthTable = std::multimap<std::u16string, int>;

void add_locale(const char* locale, MonthTable& table) {
    UErrorCode status = U_ZERO_ERROR;
    const std::string gregorian_locale = std::string{locale} + "@calendar=gregorian";
    UDateFormat* const format = KNOCKON_ICU(udat_open)(
        UDAT_PATTERN, UDAT_PATTERN, gregorian_locale.c_str(), u"UTC", -1, u"MMMM", -1, &status);
    if (status > U_ZERO_ERROR) return;
    const auto get_symbol = KNOCKON_ICU(udat_getSymbols);
    for (const UDateFormatSymbolType type :
         {UDAT_MONTHS, UDAT_SHORT_MONTHS, UDAT_STANDALONE_MONTHS, UDAT_STANDALONE_SHORT_MONTHS}) {
        for (int month = 1; month <= 12; ++month) {
            std::array<char16_t, max_name_length> name{};
            status = U_ZERO_ERROR;
            const std::size_t length =
                get_symbol(format, type, month - 1, name.data(), max_name_length, &status);
            if (status <= U_ZERO_ERROR) table.emplace(fold_name({name.data(), length}), month);
        }
    }
    KNOCKON_ICU(udat_close)(format);
}

/// Thread-safe.
const MonthTable& get_month_table(const std::string& locale) {
    static std::mutex mutex;
    static std::map<std::string, MonthTable> tables;
    const std::scoped_lock lock{mutex};
    if (const auto found = tables.find(locale); found != tables.end()) return found->second;
    MonthTable table{{u"mrz", 3}};  // The German abbreviation of Windows, which ICU lacks.
    if (locale.empty()) {
        for (const char* default_locale : default_locales) add_locale(default_locale, table);
    } else {
        add_locale(locale.c_str(), table);
    }
    return tables[locale] = std::move(table);
}

/// A complete name takes priority over the names that start with `word`.
int look_up_month(std::string_view word, const MonthTable& table) {
    std::array<char16_t, max_name_length> utf16{};
    std::int32_t length = 0;
    UErrorCode status = U_ZERO_ERROR;
    const auto convert_from_utf8 = KNOCKON_ICU(u_strFromUTF8);
    convert_from_utf8(utf16.data(), max_name_length, &length, word.data(), word.size(), &status);
    if (status > U_ZERO_ERROR) return 0;
    const std::u16string key = fold_name({utf16.data(), static_cast<std::size_t>(length)});
    auto [first, last] = table.equal_range(key);
    if (first == last && key.size() >= min_abbreviation_length) {
        while (last != table.end() && last->first.starts_with(key)) ++last;
    }
    for (auto entry = first; entry != last; ++entry) {
        if (entry->second != first->second) return 0;
    }
    return first != last ? first->second : 0;
}

#undef KNOCKON_ICU
#undef KNOCKON_STRINGIFY

}  // namespace

int MonthNames::find_month(std::string_view word) {
    constexpr std::size_t max_cache_size = 1000;
    if (const auto found = cache_.find(word); found != cache_.end()) return found->second;
    const int month = look_up_month(word, get_month_table(locale_));
    if (cache_.size() < max_cache_size) cache_.emplace(word, month);
    return month;
}

}  // namespace knockon::time
