// Splits XML into tags, and checks all of well-formedness that needs no stack of open elements.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "xes/xml_bytes.hpp"

namespace knockon::log_readers::xml {

inline constexpr std::size_t max_attributes_per_tag = 100;

/// The text is not well-formed, or exceeds a limit.
class SyntaxError final : public std::runtime_error {
public:
    SyntaxError(const char* error_position, const std::string& problem)
        : runtime_error{problem}, position{error_position} {}

    const char* position;
};

/// The text ends inside a token. More text may complete it.
class IncompleteInput final : public std::exception {};

/// Comments, processing instructions and white space yield no token. `text` includes CDATA.
enum class Token : std::uint8_t { start_tag, empty_tag, end_tag, text, declaration, doctype, end };

struct Attribute {
    std::string_view name;
    std::string_view value;
};

/// Reads no DTD, so only the five predefined entities are known.
class Scanner final {
public:
    /// `text` must be padded as in xml_bytes.hpp. Values that need decoding are stored in `arena`,
    /// with the same padding.
    Scanner(std::string_view text, std::pmr::memory_resource& arena)
        : cursor_{text.data()}, end_{text.data() + text.size()}, arena_{arena} {}

    [[gnu::always_inline]] Token read_token() {
        start_ = cursor_ = skip_spaces(cursor_);
        return *cursor_ == '<' && read_bare_tag() ? token_ : read_any_token();
    }

    /// Where the current token starts, and where it ends.
    const char* get_token_start() const { return start_; }
    const char* get_position() const { return cursor_; }

    /// Resumes at `position`, after text that the caller has validated.
    void skip_to(const char* position) { cursor_ = position; }

    /// The current tag's name, with any namespace prefix.
    std::string_view get_name() const { return name_; }

    /// The current tag's decoded `key` and `value` attributes; null views if absent.
    std::string_view get_key() const { return key_; }
    std::string_view get_value() const { return value_; }
    std::optional<std::string_view> find_attribute(std::string_view attribute) const;
    const std::vector<Attribute>& get_other_attributes() const { return other_attributes_; }

private:
    void clear_attributes() {
        key_ = {};
        value_ = {};
        other_attributes_.clear();
    }

    bool read_bare_tag();
    Token read_any_token();
    std::optional<Token> read_markup();
    Token read_start_tag();
    void read_attribute();
    std::string_view read_name();
    std::string_view read_value();
    std::string_view read_escaped_value(const char* first, char quote);
    void read_reference();
    char32_t read_character_number();
    void read_text();
    void skip_comment();
    bool read_instruction();
    void skip_doctype();
    void skip_past(std::string_view terminator);
    void expect(std::string_view literal);
    [[noreturn]] void fail(const std::string& problem) const;
    [[noreturn]] void fail_expecting(std::string_view what) const;

    const char* cursor_;
    const char* end_;
    const char* start_ = nullptr;
    Token token_ = Token::end;
    std::string_view name_;
    std::string_view key_;
    std::string_view value_;
    std::vector<Attribute> other_attributes_;
    std::string decoded_;
    std::pmr::memory_resource& arena_;
};

/// A fast path for `<name>` and `</name>`. Does not move the cursor for any other token.
[[gnu::always_inline]] inline bool Scanner::read_bare_tag() {
    const bool closes = cursor_[1] == '/';
    const char* const name = cursor_ + (closes ? 2 : 1);
    const char* const end = skip_lowercase_letters(name);
    if (end == name || *end != '>') return false;
    name_ = {name, end};
    clear_attributes();
    token_ = closes ? Token::end_tag : Token::start_tag;
    cursor_ = end + 1;
    return true;
}

}  // namespace knockon::log_readers::xml
