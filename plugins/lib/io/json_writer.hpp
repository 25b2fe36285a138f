// Streaming JSON serialization.
#pragma once

#include <cmath>
#include <knockon/batch.hpp>
#include <optional>
#include <ranges>
#include <utility>

#include "io/text_buffer.hpp"

namespace knockon::io {

/// Appends `text` as a quoted and escaped JSON string.
void append_json_string(TextBuffer& out, std::string_view text);

/// Encodes a key once, for repeated use with `JsonWriter::write_encoded_key`.
std::string encode_json_key(std::string_view name);

enum class JsonStyle : std::uint8_t {
    /// Column types can be inferred from the text: times are ISO 8601 strings in UTC, and integral
    /// doubles end in ".0".
    typed,
    /// For JavaScript: times are seconds since 1970, and doubles have their shortest form.
    compact,
};

/// Appends one JSON value to a buffer, without white space. A value is a boolean, number, string,
/// symbol, time or duration (in seconds), an optional or a range of values, or a function that
/// writes the members of an object. Empty optionals, null symbols and non-finite numbers are null.
class JsonWriter final {
public:
    JsonWriter(TextBuffer& out, JsonStyle style) : out_{out}, style_{style} {}

    template <class T>
    void write_member(std::string_view name, const T& value) {
        write_key(name);
        write_value(value);
    }

    /// Omits the member if `value` is empty.
    template <class T>
    void write_member(std::string_view name, const std::optional<T>& value) {
        if (value) write_member(name, *value);
    }

    /// Writes one member for each non-null column of `row`.
    void write_row_members(Table table, std::size_t row) {
        for (const AnyColumn column : table.columns()) {
            column.visit(row, [&](auto value) { write_member(column.name(), value); });
        }
    }

    /// Writes an array member; `write_elements` calls `write_value` for each element.
    void write_array(std::string_view name, std::invocable auto write_elements) {
        write_key(name);
        write_array(write_elements);
    }

    /// Writes an array as a value.
    void write_array(std::invocable auto write_elements) {
        write_enclosed('[', write_elements, ']');
    }

    /// Writes an array member with one object per item; `write_members(item)` fills the object.
    void write_objects(std::string_view name, auto&& items, auto write_members) {
        write_array(name, [&] {
            for (auto&& item : items) write_value([&] { write_members(item); });
        });
    }

    void write_tuple(const auto&... elements) {
        write_array([&] { (write_value(elements), ...); });
    }

    template <class T>
    void write_value(const T& value) {
        if constexpr (std::convertible_to<T, std::string_view>) {
            append_json_string(begin_element(), value);
        } else if constexpr (std::invocable<T>) {
            write_enclosed('{', value, '}');
        } else if constexpr (std::ranges::range<T>) {
            write_array([&] {
                for (const auto& element : value) write_value(element);
            });
        } else if constexpr (std::same_as<T, bool>) {
            begin_element().append_boolean(value);
        } else {
            static_assert(std::integral<T>);
            begin_element().append_integer(value);
        }
    }

    template <class T>
    void write_value(const std::optional<T>& value) {
        value ? write_value(*value) : write_null();
    }

    void write_value(double number) {
        if (!std::isfinite(number)) return write_null();
        const std::size_t start = begin_element().size();
        out_.append_number(number);
        if (style_ == JsonStyle::compact) return;
        const auto is_float_marker = [](char c) { return c == '.' || c == 'e'; };
        if (std::ranges::none_of(out_.get_view().substr(start), is_float_marker)) out_.append(".0");
    }

    void write_value(Time time) {
        if (style_ == JsonStyle::compact) return write_value(time.time_since_epoch());
        begin_element().append('"');
        out_.append_time(time);
        out_.append('"');
    }

    void write_value(Symbol symbol) { symbol ? write_value(symbol.text()) : write_null(); }

    /// Rounds down to milliseconds.
    void write_value(Duration duration) { write_value(std::floor(duration.count() / 1e3) / 1e3); }

    void write_null() { write_encoded_value("null"); }

    /// `json` must be one valid JSON value.
    void write_encoded_value(std::string_view json) { begin_element().append(json); }

    /// `key` must be a result of `encode_json_key`, which begins with a comma.
    void write_encoded_key(std::string_view key) {
        key.remove_prefix(std::exchange(needs_comma_, false) ? 0 : 1);
        out_.append(key);
    }

private:
    /// Writes the comma before a key or value, if one is required.
    TextBuffer& begin_element() {
        if (std::exchange(needs_comma_, true)) out_.append(',');
        return out_;
    }

    void write_key(std::string_view name) {
        write_value(name);
        out_.append(':');
        needs_comma_ = false;
    }

    void write_enclosed(char open, const auto& write_content, char close) {
        begin_element().append(open);
        needs_comma_ = false;
        write_content();
        out_.append(close);
        needs_comma_ = true;
    }

    TextBuffer& out_;
    JsonStyle style_;
    bool needs_comma_ = false;
};

}  // namespace knockon::io
