#include "xes/fragment_parser.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/utf8.hpp"
#include "xes/append.hpp"
#include "xes/simple_attribute.hpp"
#include "xes/xml_scanner.hpp"

namespace knockon::log_readers::xes {
namespace {

using xml::Token;

/// An attribute's element has the value of its `Tag`; the others follow.
enum class Element : std::uint8_t {
    values = static_cast<int>(Tag::container) + 1,
    event,
    trace,
    other
};

constexpr Element to_element(Tag tag) {
    return static_cast<Element>(tag);
}

[[gnu::always_inline]] inline Element classify_local_name(std::string_view name) {
    using namespace std::string_view_literals;
    if (name == "string"sv) return to_element(Tag::string);
    if (name == "date"sv) return to_element(Tag::date);
    if (name == "event"sv) return Element::event;
    if (name == "float"sv) return to_element(Tag::real);
    if (name == "int"sv) return to_element(Tag::integer);
    if (name == "boolean"sv) return to_element(Tag::boolean);
    if (name == "trace"sv) return Element::trace;
    if (name == "id"sv) return to_element(Tag::id);
    if (name == "list"sv) return to_element(Tag::list);
    if (name == "container"sv) return to_element(Tag::container);
    return name == "values"sv ? Element::values : Element::other;
}

Element classify_element(std::string_view name) {
    const auto element = classify_local_name(name);
    return element != Element::other ? element : classify_local_name(get_local_name(name));
}

bool is_attribute(Element element) {
    return element < Element::values;
}

class ItemParser final {
public:
    ItemParser(std::string_view text, const KeyFilter& key_filter, ValueParser& values,
               Fragment& out)
        : scanner_{text, out.arena}, key_filter_{key_filter}, value_parser_{values}, out_{out} {}

    /// Adds the next item, or several. Returns false at the end.
    bool parse_items() {
        if (parse_simple_items()) return true;
        const auto token = scanner_.read_token();
        const auto first_value = out_.values.size();
        const char* const position = scanner_.get_token_start();
        const auto name = scanner_.get_name();
        auto kind = Item::Kind::text;
        unknown_elements_ = 0;
        switch (token) {
            case Token::end: return false;
            case Token::text: break;
            case Token::doctype: kind = Item::Kind::doctype; break;
            case Token::declaration: kind = Item::Kind::declaration; break;
            case Token::end_tag: kind = Item::Kind::close; break;
            default: kind = parse_element(token);
        }
        add_item(kind, first_value, position, name);
        if (kind == Item::Kind::open && token == Token::empty_tag) {
            add_item(Item::Kind::close, out_.values.size(), position, name);
        }
        out_.unknown_elements += unknown_elements_;
        return true;
    }

    const char* get_position() const { return scanner_.get_position(); }

private:
    // These two write the record in place: copying a temporary causes a store-forwarding stall.
    void add_item(Item::Kind kind, std::size_t first_value, const char* position,
                  std::string_view name) {
        Item& item = append_with_prefetch(out_.items);
        item.kind = kind;
        item.first_value = first_value;
        item.value_count = out_.values.size() - first_value;
        item.position = position;
        item.name = name;
    }

    [[gnu::always_inline]] void add_value(Tag tag, std::string_view key, std::string_view text) {
        value_parser_.parse_into(append_with_prefetch(out_.values), tag, key, text);
    }

    /// Consumes consecutive simple attributes, and calls `visit(attribute, start)` for each.
    template <typename Visit>
    void for_each_simple_attribute(Visit visit) {
        const char* cursor = scanner_.get_position();
        for (SimpleAttribute found{};; cursor = found.end) {
            const char* const start = xml::skip_spaces(cursor);
            if (!match_simple_attribute(start, found)) break;
            visit(found, start);
        }
        scanner_.skip_to(cursor);
    }

    /// One item suffices to validate the position of consecutive attributes.
    bool parse_simple_items() {
        bool has_matched = false;
        for_each_simple_attribute([&](const SimpleAttribute& found, const char* start) {
            const bool is_selected = key_filter_.contains(found.key);
            if (std::exchange(has_matched, true) && !is_selected) return;
            const auto first_value = out_.values.size();
            if (is_selected) add_value(found.tag, found.key, found.value);
            add_item(Item::Kind::attribute, first_value, start, get_element_name(found.tag));
        });
        return has_matched;
    }

    void parse_simple_values() {
        for_each_simple_attribute([this](const SimpleAttribute& found, const char*) {
            if (key_filter_.contains(found.key)) add_value(found.tag, found.key, found.value);
        });
    }

    Item::Kind parse_element(Token token) {
        const auto element = classify_element(scanner_.get_name());
        if (element == Element::event) {
            if (token == Token::start_tag) parse_event();
            return Item::Kind::event;
        }
        if (is_attribute(element)) {
            parse_attribute(element, token);
            return Item::Kind::attribute;
        }
        for (const auto& [name, text] : scanner_.get_other_attributes())
            out_.values.push_back({name, text});
        return Item::Kind::open;
    }

    void parse_event() {
        parse_simple_values();
        for_each_child([this](Element element, Token token) {
            if (is_attribute(element)) {
                parse_attribute(element, token);
            } else {
                skip_unknown(token, 1);
            }
            parse_simple_values();
        });
    }

    void parse_attribute(Element element, Token token) {
        const auto key = scanner_.get_key();
        const bool is_selected = key_filter_.contains(key);
        const bool has_value = element < to_element(Tag::list);
        const auto type = static_cast<Tag>(element);
        if (is_selected && has_value) add_value(type, key, scanner_.get_value());
        if (token == Token::empty_tag && has_value) return;

        copying_ = is_selected && (!has_value || key_filter_.includes_nested());
        markup_.clear();
        parse_content(element, token, 1);
        if (!copying_ || (has_value && markup_.empty())) return;
        auto* const arena_copy =
            static_cast<char*>(out_.arena.allocate(markup_.size() + xml::padding, 1));
        const std::string_view markup{arena_copy, markup_.copy(arena_copy, markup_.size())};
        out_.values.push_back({key, markup, has_value ? Tag::nested : type});
    }

    /// Copies an attribute's content to `markup_` in canonical form: no namespace prefixes, no
    /// whitespace, and list members wrapped in <values>.
    void parse_content(Element parent, Token token, std::size_t depth) {
        const auto start = markup_.size();
        bool needs_values = parent == to_element(Tag::list);
        if (token == Token::start_tag) {
            check_depth(depth);
            for_each_child([&](Element element, Token child) {
                if (is_attribute(element)) {
                    parse_nested(element, child, depth + 1);
                } else if (element == Element::values && parent == to_element(Tag::list)) {
                    needs_values = false;
                    parse_nested(element, child, depth);
                } else {
                    skip_unknown(child, depth + 1);
                }
            });
        }
        if (needs_values && copying_) markup_.insert(start, "<values>").append("</values>");
    }

    void parse_nested(Element element, Token token, std::size_t depth) {
        if (!copying_) return parse_content(element, token, depth);
        const auto name = get_local_name(scanner_.get_name());
        markup_.append("<").append(name);
        if (is_attribute(element)) copy_xml_attribute(" key=\"", scanner_.get_key());
        if (element < to_element(Tag::list)) copy_xml_attribute(" value=\"", scanner_.get_value());
        markup_ += '>';
        const auto content = markup_.size();
        parse_content(element, token, depth);
        if (markup_.size() == content && element != Element::values) {
            markup_.insert(content - 1, "/");
        } else {
            markup_.append("</").append(name).append(">");
        }
    }

    void copy_xml_attribute(std::string_view opening, std::string_view text) {
        markup_ += opening;
        event_log::xes::append_escaped(markup_, text);
        markup_ += '"';
    }

    void skip_unknown(Token token, std::size_t depth) {
        ++unknown_elements_;
        if (token == Token::empty_tag) return;
        check_depth(depth);
        for_each_child([&](Element, Token child) { skip_unknown(child, depth + 1); });
    }

    /// Calls `visit` at each child's opening tag, up to the end tag of the current element.
    template <typename Visit>
    void for_each_child(Visit visit) {
        const auto parent = scanner_.get_name();
        for (auto token = scanner_.read_token(); token != Token::end_tag;
             token = scanner_.read_token()) {
            if (token == Token::empty_tag || token == Token::start_tag) {
                const auto element = classify_element(scanner_.get_name());
                if (element == Element::event || element == Element::trace) {
                    fail(format_misplaced_element_error(parent, scanner_.get_name()));
                }
                visit(element, token);
            } else if (token == Token::text) {
                ++unknown_elements_;
            } else if (token == Token::end) {
                throw xml::IncompleteInput{};
            } else {
                fail(fmt::format("a new XML document starts inside <{:.80}>", parent));
            }
        }
        if (!are_keys_equal(scanner_.get_name(), parent))
            fail(format_tag_mismatch_error(parent, scanner_.get_name()));
    }

    void check_depth(std::size_t depth) const {
        if (depth > max_nesting_depth) fail(format_nesting_error());
    }

    [[noreturn]] void fail(const std::string& problem) const {
        throw xml::SyntaxError{scanner_.get_token_start(), problem};
    }

    xml::Scanner scanner_;
    const KeyFilter& key_filter_;
    ValueParser& value_parser_;
    Fragment& out_;
    std::string markup_;
    bool copying_ = false;
    std::int64_t unknown_elements_ = 0;
};

}  // namespace

void parse_fragment(std::span<char> text, const KeyFilter& key_filter, ValueParser& values,
                    Fragment& fragment) {
    fragment.items.clear();
    fragment.values.clear();
    fragment.arena.release();
    fragment.unknown_elements = 0;
    fragment.problem.reset();

    char* const begin = text.data();
    const auto valid_size = io::find_invalid_utf8({begin, text.size()}).value_or(text.size());
    const char saved_byte = std::exchange(begin[valid_size], '\0');
    const char* end = begin;
    try {
        ItemParser parser{{begin, valid_size}, key_filter, values, fragment};
        while (parser.parse_items()) end = parser.get_position();
        end = parser.get_position();
    } catch (const xml::SyntaxError& error) {
        fragment.problem = {error.position, error.what()};
    } catch (const xml::IncompleteInput&) {
        // Ignored: the caller retries the remainder with more text.
    }
    begin[valid_size] = saved_byte;

    // The last three bytes may be the start of a character that more text completes.
    if (!fragment.problem && valid_size + 3 < text.size()) {
        fragment.problem = {begin + valid_size, io::format_invalid_utf8_error(saved_byte)};
    }
    fragment.text = {begin, end};
    fragment.line_ends = count_line_ends(fragment.text);
}

}  // namespace knockon::log_readers::xes
