#include "parsing/jsonl/jsonl_parser.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <unordered_map>
#include <unordered_set>

#include "parsing/rows/limits.hpp"
#include "parsing/rows/text.hpp"

namespace knockon::parsing {
namespace {

namespace json = simdjson::ondemand;

static_assert(text_padding >= simdjson::SIMDJSON_PADDING);

std::string_view trim_whitespace(std::string_view text) {
    const auto is_space = [](char c) { return is_blank(c) || is_line_break(c); };
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

/// Calls `visit(offset, line)` for each line that is not blank, until it returns false. Returns
/// the number of lines.
template <class Visit>
std::size_t for_each_line(std::string_view text, Visit visit) {
    const auto find_byte = [&](char byte, std::size_t start) {
        return std::min(text.find(byte, start), text.size());
    };
    std::size_t line_feed = find_byte('\n', 0);
    std::size_t carriage_return = find_byte('\r', 0);
    std::size_t lines = 0;
    for (std::size_t start = 0; start < text.size(); ++lines) {
        if (line_feed < start) line_feed = find_byte('\n', start);
        if (carriage_return < start) carriage_return = find_byte('\r', start);
        const std::size_t end =
            carriage_return + 1 == line_feed ? line_feed : std::min(line_feed, carriage_return);
        std::string_view line = trim_whitespace(text.substr(start, end - start));
        // Each of several concatenated files may start with a byte order mark.
        if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
        if (!line.empty() && !visit(start, line)) break;
        start = end + 1;
    }
    return lines;
}

/// Calls `visit(key, value)`, which returns an error code, for each member of the line's object.
template <class Visit>
simdjson::error_code for_each_member(json::parser& parser, std::string_view line, Visit visit) {
    json::document document;
    json::object object;
    SIMDJSON_TRY(
        parser.iterate(line.data(), line.size(), line.size() + text_padding).get(document));
    SIMDJSON_TRY(document.get_object().get(object));
    for (auto member : object) {
        std::string_view key;
        json::value value;
        SIMDJSON_TRY(member.unescaped_key().get(key));
        SIMDJSON_TRY(member.value().get(value));
        SIMDJSON_TRY(visit(key, value));
    }
    const bool at_end = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    return at_end ? simdjson::SUCCESS : simdjson::TRAILING_CONTENT;
}

struct JsonText {
    std::string_view text;
    DeclaredType declared = DeclaredType::text;
};

/// A number keeps its source text, an array or object its JSON text, and null is empty.
simdjson::error_code read_text(json::value& value, JsonText& json_text) {
    // Python writes NaN and Infinity, although they are not valid JSON.
    const std::string_view token = trim_whitespace(value.raw_json_token());
    if (token == "null" || token == "NaN") return simdjson::SUCCESS;
    json_text.text = token;
    if (token == "Infinity" || token == "-Infinity") return simdjson::SUCCESS;

    json::json_type type = json::json_type::null;
    SIMDJSON_TRY(value.type().get(type));
    switch (type) {
        case json::json_type::string: return value.get_string().get(json_text.text);
        case json::json_type::number:
            json_text.declared = DeclaredType::number;
            return value.get_double().error();
        case json::json_type::boolean:
            json_text.declared = DeclaredType::none;
            return value.get_bool().error();
        case json::json_type::null: return simdjson::N_ATOM_ERROR;
        default:
            SIMDJSON_TRY(simdjson::to_json_string(value).get(json_text.text));
            json_text.text = trim_whitespace(json_text.text);
            return simdjson::SUCCESS;
    }
}

std::string format_syntax_error(std::string_view line) {
    const std::string_view content = trim_whitespace(line.substr(0, line.size() - 1));
    const char* cause = "";
    if (!line.starts_with('{')) {
        cause = ": it does not start with \"{\", and JSON Lines has no comments or headings";
    } else if (line.ends_with(',') || (line.ends_with('}') && content.ends_with(','))) {
        cause = ": it has a trailing comma";
    } else if (!line.ends_with('}')) {
        cause = ": it does not end with \"}\"";
    }
    return fmt::format("the line {} is not exactly one complete JSON object{}", quote_value(line),
                       cause);
}

bool has_path_below(std::span<const std::string> paths, std::string_view parent) {
    return std::ranges::any_of(paths, [&](std::string_view path) {
        return path.starts_with(parent) && path.substr(parent.size()).starts_with('.');
    });
}

class JsonlParser final : public RowParser {
public:
    JsonlParser(EventPlan& plan, EventEncoder encoder, std::vector<std::string> paths)
        : RowParser{std::move(encoder)}, plan_{plan}, paths_{std::move(paths)} {}

    std::size_t find_complete_rows_end(std::string_view text) const override {
        const std::size_t end = find_last(text, '\n') + 1;
        if (end == text.size()) return end;
        // A final CR may be the first half of CRLF.
        return end + (find_last(text.substr(end, text.size() - end - 1), '\r') + 1);
    }

private:
    struct Key {
        ColumnUse use;
        /// Set if a path leads into the key's value. It owns the strings that it has unescaped.
        std::unique_ptr<json::parser> nested_parser;
        std::size_t last_row = 0;
    };
    using KeyEntry = std::pair<const std::string, Key>;

    struct Line {
        RowValues values;
        std::size_t key_count = 0;
        const KeyEntry* repeated = nullptr;
        /// The case or the activity, if its value is an object.
        const KeyEntry* object_key = nullptr;
        bool exceeds_key_limit = false;
    };

    std::size_t encode_rows(std::string_view rows, EventEncoder& encoder) override {
        case_ids_.clear();
        case_ids_.reserve(rows.size());
        return for_each_line(rows, [&](std::size_t offset, std::string_view text) {
            encode_line(offset, text, encoder);
            return !encoder.has_failed();
        });
    }

    void encode_line(std::size_t offset, std::string_view text, EventEncoder& encoder) {
        ++row_;
        attributes_.clear();
        Line line;
        const auto error = for_each_member(json_, text, [&](std::string_view name, auto& value) {
            return read_member(name, value, true, line);
        });
        if (line.exceeds_key_limit) {
            encoder.fail(offset, fmt::format("the file has more than {} distinct keys, the limit",
                                             max_columns));
            return;
        }
        if (line.object_key != nullptr) {
            const auto& [name, key] = *line.object_key;
            encoder.fail(offset,
                         fmt::format("{} is an object; name one of its members, as in --{} {}",
                                     quote_value(name), get_option_name(*key.use.role),
                                     shell_word(name + ".id")));
            return;
        }
        if (error != simdjson::SUCCESS || line.repeated != nullptr) {
            encoder.reject_row(offset, [&] {
                if (line.repeated == nullptr) return format_syntax_error(text);
                return "the key " + quote_value(line.repeated->first) + " is repeated";
            });
            return;
        }
        // simdjson reuses its string buffer for the next line.
        RowValues& values = line.values;
        const std::size_t id_start = case_ids_.size();
        values[Role::case_id] =
            std::string_view{case_ids_.append(values[Role::case_id])}.substr(id_start);
        if (!encoder.add(offset, values)) return;
        for (const auto& [use, json_text] : attributes_) {
            encoder.add_attribute(use, json_text.text, json_text.declared);
        }
    }

    [[gnu::always_inline]] simdjson::error_code read_member(std::string_view name,
                                                            json::value& value, bool is_column,
                                                            Line& line) {
        KeyEntry* key = find_key(line.key_count++, name, is_column);
        line.exceeds_key_limit = key == nullptr;
        if (key == nullptr) return simdjson::CAPACITY;
        const auto& [role, attribute] = key->second.use;
        if (std::exchange(key->second.last_row, row_) == row_) line.repeated = key;
        if (!role && !attribute && !key->second.nested_parser) return simdjson::SUCCESS;
        const bool is_object = *value.raw_json_token().data() == '{';
        JsonText json_text;
        SIMDJSON_TRY(read_text(value, json_text));
        if (role && !std::exchange(line.values[*role], json_text.text).empty()) line.repeated = key;
        if (is_object && (role == Role::case_id || role == Role::activity)) line.object_key = key;
        if (attribute) attributes_.emplace_back(*attribute, json_text);
        if (!is_object || !key->second.nested_parser) return simdjson::SUCCESS;
        return read_nested_object(*key, json_text.text, line);
    }

    [[gnu::noinline]] simdjson::error_code read_nested_object(const KeyEntry& parent,
                                                              std::string_view text, Line& line) {
        std::string path = parent.first + '.';
        return for_each_member(*parent.second.nested_parser, text,
                               [&](std::string_view name, json::value& value) {
                                   path.replace(parent.first.size() + 1, std::string::npos, name);
                                   const bool is_column = std::ranges::contains(paths_, path);
                                   if (!is_column && !has_path_below(paths_, path))
                                       return simdjson::SUCCESS;
                                   return read_member(path, value, is_column, line);
                               });
    }

    /// Fast path: most lines have the same key order as the previous line.
    KeyEntry* find_key(std::size_t position, std::string_view name, bool is_column) {
        if (position < previous_keys_.size() && previous_keys_[position]->first == name)
            return previous_keys_[position];
        auto found = keys_.find(std::string{name});
        if (found == keys_.end()) {
            const auto use = is_column ? plan_.get_or_add_column(name) : ColumnUse{};
            if (!use) return nullptr;
            found = keys_.emplace(name, Key{*use}).first;
            if (has_path_below(paths_, name)) {
                found->second.nested_parser = std::make_unique<json::parser>();
            }
        }
        if (position >= previous_keys_.size()) previous_keys_.resize(position + 1);
        return previous_keys_[position] = &*found;
    }

    EventPlan& plan_;
    std::vector<std::string> paths_;
    json::parser json_;
    std::unordered_map<std::string, Key> keys_;
    std::vector<KeyEntry*> previous_keys_;
    std::size_t row_ = 0;
    std::vector<std::pair<AttributeUse, JsonText>> attributes_;
    std::string case_ids_;
};

/// Calls `visit(path)` for each member of `object`, and of the objects in it up to `depth` levels.
template <class Visit>
simdjson::error_code for_each_path(json::value& object, const std::string& parent, int depth,
                                   const Visit& visit) {
    json::object members;
    if (depth == 0 || object.get_object().get(members) != simdjson::SUCCESS) {
        return simdjson::SUCCESS;
    }
    for (auto member : members) {
        std::string_view key;
        json::value value;
        SIMDJSON_TRY(member.unescaped_key().get(key));
        SIMDJSON_TRY(member.value().get(value));
        const std::string path = fmt::format("{}.{}", parent, key);
        visit(path);
        SIMDJSON_TRY(for_each_path(value, path, depth - 1, visit));
    }
    return simdjson::SUCCESS;
}

/// Returns the distinct names that `visit(key, value, add_name)` adds for the first lines' members.
std::vector<std::string> collect_names(std::string_view start, auto visit) {
    constexpr std::size_t max_sample_lines = 1000;
    const std::string padded = std::string{start}.append(text_padding, ' ');
    json::parser parser;
    std::vector<std::string> names;
    std::unordered_set<std::string> seen;
    const auto add_name = [&](std::string_view name) {
        if (names.size() <= max_columns && seen.emplace(name).second) names.emplace_back(name);
    };
    std::size_t lines = 0;
    for_each_line({padded.data(), start.size()}, [&](std::size_t, std::string_view line) {
        [[maybe_unused]] const auto error = for_each_member(
            parser, line,
            [&](std::string_view key, json::value& value) { return visit(key, value, add_name); });
        return ++lines < max_sample_lines;
    });
    return names;
}

}  // namespace

std::vector<std::string> collect_jsonl_keys(std::string_view start) {
    return collect_names(start, [](std::string_view key, json::value&, const auto& add_name) {
        add_name(key);
        return simdjson::SUCCESS;
    });
}

std::vector<std::string> collect_jsonl_paths(std::string_view start) {
    return collect_names(start, [](std::string_view key, json::value& value, const auto& add_name) {
        constexpr int max_path_depth = 16;
        return for_each_path(value, std::string{key}, max_path_depth, add_name);
    });
}

std::unique_ptr<RowParser> make_jsonl_parser(EventPlan& plan, EventEncoder encoder,
                                             std::vector<std::string> paths) {
    return std::make_unique<JsonlParser>(plan, std::move(encoder), std::move(paths));
}

}  // namespace knockon::parsing
