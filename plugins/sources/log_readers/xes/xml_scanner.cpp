#include "xes/xml_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/locale/utf.hpp>
#include <charconv>

namespace knockon::log_readers::xml {
namespace {

constexpr bool starts_name(unsigned char byte) {
    const auto lowercase = byte | 0x20U;
    return (lowercase >= 'a' && lowercase <= 'z') || byte == '_' || byte == ':' || byte >= 0x80;
}

constexpr auto name_bytes = [] {
    std::array<bool, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        table[byte] =
            starts_name(byte) || (byte >= '0' && byte <= '9') || byte == '-' || byte == '.';
    }
    return table;
}();

constexpr bool is_forbidden(char byte) {
    return is_control(byte) && !is_space(byte);
}

constexpr bool is_character(std::uint32_t number) {
    if (number < ' ') return is_space(static_cast<char>(number));
    return number < 0xD800 || (number >= 0xE000 && number < 0xFFFE) ||
           (number >= 0x10000 && number <= 0x10FFFF);
}

std::optional<char> find_predefined_entity(std::string_view name) {
    if (name == "amp") return '&';
    if (name == "lt") return '<';
    if (name == "gt") return '>';
    if (name == "quot") return '"';
    if (name == "apos") return '\'';
    return std::nullopt;
}

}  // namespace

std::optional<std::string_view> Scanner::find_attribute(std::string_view attribute) const {
    const auto found = std::ranges::find(other_attributes_, attribute, &Attribute::name);
    return found == other_attributes_.end() ? std::nullopt : std::optional{found->value};
}

Token Scanner::read_any_token() {
    for (; cursor_ != end_; start_ = cursor_ = skip_spaces(cursor_)) {
        if (!skip_literal(cursor_, "<")) {
            read_text();
            return Token::text;
        }
        if (const auto token = read_markup()) return *token;
    }
    return Token::end;
}

std::optional<Token> Scanner::read_markup() {
    if (skip_literal(cursor_, "/")) {
        name_ = read_name();
        cursor_ = skip_spaces(cursor_);
        expect(">");
        return Token::end_tag;
    }
    if (skip_literal(cursor_, "?"))
        return read_instruction() ? std::optional{Token::declaration} : std::nullopt;
    if (!skip_literal(cursor_, "!")) return read_start_tag();
    if (*cursor_ == '[') {
        expect("[CDATA[");
        skip_past("]]>");
        return Token::text;
    }
    if (*cursor_ == 'D') {
        skip_doctype();
        return Token::doctype;
    }
    skip_comment();
    return std::nullopt;
}

Token Scanner::read_start_tag() {
    name_ = read_name();
    clear_attributes();
    for (;;) {
        const bool spaced = is_space(*cursor_);
        while (is_space(*cursor_)) ++cursor_;
        if (skip_literal(cursor_, ">")) return Token::start_tag;
        if (skip_literal(cursor_, "/")) {
            expect(">");
            return Token::empty_tag;
        }
        if (!spaced) fail_expecting("a space or the end of the tag");
        read_attribute();
    }
}

void Scanner::read_attribute() {
    const auto name = read_name();
    while (is_space(*cursor_)) ++cursor_;
    expect("=");
    while (is_space(*cursor_)) ++cursor_;
    const auto value = read_value();

    auto* const dedicated_field = name == "key" ? &key_ : name == "value" ? &value_ : nullptr;
    if (dedicated_field != nullptr ? dedicated_field->data() != nullptr
                                   : find_attribute(name).has_value()) {
        fail(fmt::format("<{:.80}> has \"{:.80}\" twice", name_, name));
    }
    if (dedicated_field != nullptr) {
        *dedicated_field = value;
    } else if (other_attributes_.size() < max_attributes_per_tag) {
        other_attributes_.push_back({name, value});
    } else {
        fail(fmt::format("a tag exceeds the limit of {} XML attributes", max_attributes_per_tag));
    }
}

std::string_view Scanner::read_name() {
    const char* const first = cursor_;
    if (!starts_name(*first)) fail_expecting("a name");
    const char* last = skip_lowercase_letters(first);
    while (name_bytes[static_cast<unsigned char>(*last)]) ++last;
    cursor_ = last;
    if (cursor_ == end_) throw IncompleteInput{};
    return {first, last};
}

std::string_view Scanner::read_value() {
    const char quote = *cursor_;
    if (quote != '"' && quote != '\'') fail_expecting("a value in quotes");
    const char* const first = cursor_ + 1;
    cursor_ = skip_plain_value(first, quote);
    if (*cursor_ != quote) return read_escaped_value(first, quote);
    return {first, cursor_++};
}

/// Replaces references, and turns each tab or line end into a space as XML 1.0 §3.3.3 asks.
std::string_view Scanner::read_escaped_value(const char* first, char quote) {
    decoded_.assign(first, cursor_);
    while (*cursor_ != quote) {
        if (*cursor_ == '&') {
            read_reference();
        } else if (is_space(*cursor_)) {
            decoded_ += ' ';
            if (!skip_literal(cursor_, "\r\n")) ++cursor_;
        } else {
            fail_expecting("the closing quote (a \"<\" in a value is written &lt;)");
        }
        const char* const plain = cursor_;
        cursor_ = skip_plain_value(plain, quote);
        decoded_.append(plain, cursor_ - plain);
    }
    ++cursor_;
    auto* const arena_copy = static_cast<char*>(arena_.allocate(decoded_.size() + padding, 1));
    return {arena_copy, decoded_.copy(arena_copy, decoded_.size())};
}

void Scanner::read_reference() {
    constexpr std::string_view bare_ampersand_message =
        "\"&\" starts no reference; write it as &amp;";
    expect("&");
    if (skip_literal(cursor_, "#")) {
        boost::locale::utf::utf_traits<char>::encode(read_character_number(),
                                                     std::back_inserter(decoded_));
        return;
    }
    if (!starts_name(*cursor_)) fail(std::string{bare_ampersand_message});
    const auto name = read_name();
    if (!skip_literal(cursor_, ";")) fail(std::string{bare_ampersand_message});
    const auto character = find_predefined_entity(name);
    if (!character) {
        throw SyntaxError{cursor_,
                          fmt::format("unknown entity &{:.80}; (no DTD is read); write the "
                                      "character itself",
                                      name)};
    }
    decoded_ += *character;
}

char32_t Scanner::read_character_number() {
    const int base = skip_literal(cursor_, "x") ? 16 : 10;
    std::uint32_t number = 0;
    cursor_ = std::from_chars(cursor_, end_, number, base).ptr;
    if (!is_character(number)) fail("the character reference is not a valid XML character");
    expect(";");
    return number;
}

void Scanner::read_text() {
    decoded_.clear();
    while (*cursor_ != '<') {
        if (is_forbidden(*cursor_)) fail_expecting("a tag");
        if (skip_literal(cursor_, "]]>"))
            throw SyntaxError{cursor_, "\"]]>\" ends no CDATA section"};
        if (*cursor_ == '&') {
            read_reference();
        } else {
            ++cursor_;
        }
    }
}

void Scanner::skip_comment() {
    expect("--");
    skip_past("--");
    if (!skip_literal(cursor_, ">")) fail("a comment may not contain \"--\"");
}

/// Returns whether the processing instruction is the XML declaration.
bool Scanner::read_instruction() {
    const auto target = read_name();
    if (!boost::iequals(target, "xml")) {
        if (is_space(*cursor_)) {
            skip_past("?>");
        } else {
            expect("?>");
        }
        return false;
    }
    clear_attributes();
    for (cursor_ = skip_spaces(cursor_); *cursor_ != '?'; cursor_ = skip_spaces(cursor_))
        read_attribute();
    expect("?>");
    return true;
}

void Scanner::skip_doctype() {
    expect("DOCTYPE");
    for (bool in_subset = false; in_subset || !skip_literal(cursor_, ">");) {
        if (skip_literal(cursor_, "<!--")) {
            skip_past("-->");
        } else if (skip_literal(cursor_, "<?")) {
            skip_past("?>");
        } else if (is_forbidden(*cursor_)) {
            fail_expecting("the end of the DOCTYPE");
        } else if (const char byte = *cursor_++; byte == '"' || byte == '\'') {
            skip_past({&byte, 1});
        } else if (byte == '[' || byte == ']') {
            in_subset = byte == '[';
        }
    }
}

void Scanner::skip_past(std::string_view terminator) {
    const std::string_view rest{cursor_, end_};
    const auto content = rest.substr(0, rest.find(terminator));
    cursor_ = std::ranges::find_if(content, is_forbidden);
    expect(terminator);
}

void Scanner::expect(std::string_view literal) {
    for (const char byte : literal) {
        if (*cursor_ != byte) fail_expecting(fmt::format("\"{}\"", literal));
        ++cursor_;
    }
}

void Scanner::fail(const std::string& problem) const {
    if (cursor_ == end_) throw IncompleteInput{};
    throw SyntaxError{cursor_, problem};
}

void Scanner::fail_expecting(std::string_view what) const {
    if (is_forbidden(*cursor_)) {
        fail(fmt::format("XML does not allow the control character 0x{:02X}", int{*cursor_}));
    }
    fail(fmt::format("malformed XML: expected {}", what));
}

}  // namespace knockon::log_readers::xml
