#include "parsing/jsonl/json_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "parsing/rows/limits.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::parsing {
namespace {

constexpr std::string_view json_spaces = " \t\r\n";

/// Tracks strings and nesting, one byte at a time.
class JsonNesting final {
public:
    /// Returns whether `c` is outside a string, or is its opening quote.
    bool advance(char c) {
        if (in_string_) {
            in_string_ = is_escaped_ || c != '"';
            is_escaped_ = !is_escaped_ && c == '\\';
            return false;
        }
        in_string_ = c == '"';
        if (c == '{' || c == '[') ++depth_;
        if (c == '}' || c == ']') --depth_;
        return true;
    }

    /// Includes a bracket that has just opened, and excludes one that has just closed.
    std::int64_t get_depth() const { return depth_; }
    bool is_in_string() const { return in_string_; }

private:
    std::int64_t depth_ = 0;
    bool in_string_ = false;
    bool is_escaped_ = false;
};

struct ObjectOutline {
    std::size_t size = 0;
    bool is_complete = false;
    bool has_object_array = false;
    bool has_ocel_key = false;
};

/// Scans the object at the start of `text`.
ObjectOutline outline_object(std::string_view text) {
    ObjectOutline outline;
    JsonNesting nesting;
    char previous = 0;
    std::size_t string_start = 0;
    std::string_view member;
    for (; outline.size < text.size() && !outline.is_complete; ++outline.size) {
        const char c = text[outline.size];
        if (!nesting.advance(c) || json_spaces.contains(c)) continue;
        const std::int64_t depth = nesting.get_depth();
        if (c == '"') string_start = outline.size + 1;
        if (c == ':' && previous == '"') {
            const std::string_view key =
                text.substr(string_start, text.find('"', string_start) - string_start);
            if (depth == 1) member = key;
            outline.has_ocel_key |=
                depth == 1 ? key == "objectTypes" || key == "ocel:events" || key == "ocel:objects"
                           : depth == 5 && key == "objectId" &&
                                 (member == "events" || member == "objects");
        }
        outline.has_object_array |= c == '{' && previous == '[' && depth == 3;
        outline.is_complete = depth == 0;
        previous = c;
    }
    return outline;
}

std::string_view skip_json_spaces(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(json_spaces), text.size()));
}

/// Returns nullopt if `text` is too short to decide, unless it `is_final`.
std::optional<JsonLayout> classify_layout(std::string_view text, bool is_final) {
    if (text.starts_with('[')) return JsonLayout::array;
    if (!text.starts_with('{')) return JsonLayout::lines;
    const ObjectOutline outline = outline_object(text);
    const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
    const std::string_view later_lines = skip_json_spaces(text.substr(first_line.size()));
    const bool spans_lines = first_line.size() < outline.size && !later_lines.empty();

    // A line that was cut off is a bad row, not the start of a document.
    const bool is_continued = std::string_view{"[{,:"}.contains(trim_blanks(first_line).back());
    if (later_lines.starts_with('{') && !is_continued) return JsonLayout::lines;

    const JsonLayout records = spans_lines ? JsonLayout::sequence : JsonLayout::lines;
    if (!skip_json_spaces(text.substr(outline.size)).empty()) return records;
    if (!is_final) return std::nullopt;
    if (outline.has_ocel_key) return JsonLayout::ocel;
    if (!outline.has_object_array) {
        const bool has_cut_line = later_lines.starts_with('{') && !outline.is_complete;
        return has_cut_line ? JsonLayout::lines : records;
    }
    return spans_lines || !outline.is_complete ? JsonLayout::wrapper : JsonLayout::line_or_wrapper;
}

class RecordSplitter final {
public:
    RecordSplitter(std::string name, JsonLayout layout)
        : name_{std::move(name)},
          layout_{layout},
          record_depth_{layout == JsonLayout::sequence ? 1
                        : layout == JsonLayout::array  ? 2
                                                       : 3} {}

    /// Valid until the next call.
    std::string_view convert_block(std::span<char> block) {
        lines_.clear();
        const char* record_start = block.data();
        for (char& c : block) {
            if (is_line_break(c)) {
                if (nesting_.is_in_string()) fail("a string has no closing quote");
                source_line_ += c == '\r' || previous_ != '\r' ? 1 : 0;
                previous_ = std::exchange(c, ' ');
                continue;
            }
            previous_ = c;
            const bool is_token = nesting_.advance(c);
            if (!in_record_) {
                scan_between_records(c, is_token);
                record_start = &c;
            } else if (nesting_.get_depth() < record_depth_) {
                lines_.append(record_start, &c + 1 - record_start) += '\n';
                ++output_line_;
                in_record_ = false;
            }
        }
        if (in_record_) lines_.append(record_start, block.data() + block.size() - record_start);
        return lines_;
    }

    void check_complete() const {
        if (nesting_.get_depth() == 0) return;
        fail("the JSON ends before its closing bracket; the file is truncated");
    }

private:
    void scan_between_records(char c, bool is_token) {
        const std::int64_t depth = nesting_.get_depth();
        if (!is_token) {
            constexpr std::size_t max_key_size = 1000;
            if (depth == 1 && nesting_.is_in_string() && key_.size() < max_key_size) key_ += c;
            return;
        }
        if (is_blank(c) || c == ',') return;
        const bool opens = c == '{' || c == '[';
        const bool closes = c == '}' || c == ']';
        const std::int64_t outer_depth = opens ? depth - 1 : depth;
        if (depth < 0) reject_token(c);
        if (layout_ == JsonLayout::wrapper && outer_depth == 1) {
            if (c == '"') key_.clear();
            in_array_ = c == '[';
            has_records_ = has_other_values_ = false;
        } else if (outer_depth == record_depth_ - 1 && !closes) {
            if (in_array_ || layout_ != JsonLayout::wrapper) start_element(c);
        } else if (outer_depth == 0) {
            const std::string_view brackets = layout_ == JsonLayout::array ? "[]" : "{}";
            if (!brackets.contains(c)) reject_token(c);
        }
    }

    /// A wrapper may also have arrays without any object.
    void start_element(char c) {
        (c == '{' ? has_records_ : has_other_values_) = true;
        if (has_other_values_ && (has_records_ || layout_ != JsonLayout::wrapper)) {
            fail("a value among the events is not a JSON object");
        }
        if (c != '{') return;
        if (layout_ == JsonLayout::wrapper) {
            if (!records_key_) records_key_ = key_;
            if (*records_key_ != key_) {
                fail(
                    fmt::format("both {} and {} are arrays of objects; extract that of the "
                                "events, as with jq .NAME",
                                quote_value(*records_key_), quote_value(key_)));
            }
        }
        in_record_ = true;
        if (output_line_ < source_line_) {
            lines_.append(source_line_ - std::exchange(output_line_, source_line_), '\n');
        }
    }

    [[noreturn]] void reject_token(char c) const {
        const bool is_ascii = static_cast<unsigned char>(c) < 0x80;
        fail(fmt::format("{} is outside the JSON value", is_ascii ? quote_value({&c, 1}) : "text"));
    }

    [[noreturn]] void fail(std::string_view problem) const {
        throw std::runtime_error{fmt::format("{}:{}: {}", name_, source_line_, problem)};
    }

    std::string name_;
    JsonLayout layout_;
    std::int64_t record_depth_;
    JsonNesting nesting_;
    char previous_ = 0;
    std::size_t source_line_ = 1;
    std::size_t output_line_ = 1;
    bool in_record_ = false;
    std::string lines_;

    // The current member of a wrapper.
    std::string key_;
    bool in_array_ = false;
    bool has_records_ = false;
    bool has_other_values_ = false;
    std::optional<std::string> records_key_;
};

io::Chunks generate_lines(io::Input& input, JsonLayout layout) {
    RecordSplitter splitter{input.get_name(), layout};
    std::string block(64 << 10, '\0');
    while (const std::size_t count = input.read(block)) {
        co_yield splitter.convert_block(std::span{block}.first(count));
    }
    splitter.check_complete();
}

}  // namespace

JsonLayout detect_json_layout(io::Input& input) {
    for (std::size_t size = 64 << 10;; size *= 8) {
        const std::string_view start = input.peek(size);
        const bool is_final = start.size() < size || size >= max_row_bytes;
        if (const auto layout = classify_layout(skip_json_spaces(start), is_final)) return *layout;
    }
}

io::Chunks convert_to_jsonl(io::Input& input, JsonLayout layout) {
    return generate_lines(input, layout);
}

}  // namespace knockon::parsing
