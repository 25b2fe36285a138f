#include "xes/structure_validator.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <utility>

#include "xes/xml_scanner.hpp"

namespace knockon::log_readers::xes {
namespace {

constexpr std::string_view not_xml_message =
    "this is not XML, so not an XES log; for a table, use --set log.format=csv";

}  // namespace

std::optional<std::string> StructureValidator::find_end_of_file_error(bool inside_item) const {
    if (!open_.empty()) {
        return fmt::format(
            "the file is truncated: it ends before </{:.80}>; download or export it again",
            open_.back().name);
    }
    if (saw_root_)
        return inside_item ? std::optional{"unexpected content after </log>"} : std::nullopt;
    if (saw_item_) return "the file is truncated: it ends before <log>";
    return std::string{inside_item ? not_xml_message : "the file is empty; it has no <log>"};
}

ElementKind StructureValidator::classify_outside_log(const Item& item) {
    const bool first = !std::exchange(saw_item_, true);
    if (saw_root_) throw xml::SyntaxError{item.position, "unexpected content after </log>"};
    switch (item.kind) {
        case Item::Kind::declaration:
            if (first) return ElementKind::ignored;
            throw xml::SyntaxError{item.position, "the XML declaration must come first"};
        case Item::Kind::doctype:
            if (!std::exchange(saw_doctype_, true)) return ElementKind::ignored;
            throw xml::SyntaxError{item.position, "there is a second DOCTYPE"};
        case Item::Kind::text:
        case Item::Kind::close: throw xml::SyntaxError{item.position, std::string{not_xml_message}};
        default: break;
    }
    if (get_local_name(item.name) != "log") {
        throw xml::SyntaxError{
            item.position,
            fmt::format("this is not an XES log: its root element is <{:.80}>, not <log>",
                        item.name)};
    }
    saw_root_ = true;
    open_.push_back({std::string{item.name}, Scope::log});
    return ElementKind::ignored;
}

ElementKind StructureValidator::classify_inside_log(const Item& item,
                                                    std::span<const Value> values) {
    const auto scope = open_.back().scope;
    switch (item.kind) {
        case Item::Kind::open: return open_element(item, values);
        case Item::Kind::close: return close_element(item);
        case Item::Kind::text: return ElementKind::unknown;
        case Item::Kind::event:
            if (scope != Scope::log) reject_misplaced_item(item);
            return ElementKind::top_level_event;
        case Item::Kind::attribute:
            if (scope == Scope::trace_globals) return ElementKind::trace_global;
            if (scope == Scope::event_globals) return ElementKind::event_global;
            return scope == Scope::log ? ElementKind::log_attribute : ElementKind::unknown;
        default: throw xml::SyntaxError{item.position, "a new XML document starts inside the log"};
    }
}

ElementKind StructureValidator::open_element(const Item& item, std::span<const Value> values) {
    const auto name = get_local_name(item.name);
    const bool in_log = open_.back().scope == Scope::log;
    const auto enter = [&](Scope scope, ElementKind element_kind) {
        open_.push_back({std::string{item.name}, scope});
        return element_kind;
    };
    if (name == "trace") {
        if (!in_log) reject_misplaced_item(item);
        return enter(Scope::trace, ElementKind::trace_start);
    }
    if (open_.size() > max_nesting_depth)
        throw xml::SyntaxError{item.position, format_nesting_error()};
    if (in_log && name == "extension") return enter(Scope::other, ElementKind::extension);
    if (in_log && name == "classifier") return enter(Scope::other, ElementKind::classifier);
    if (in_log && name == "global") {
        const bool is_trace_scope = boost::iequals(find_value_text(values, "scope"), "trace");
        return enter(is_trace_scope ? Scope::trace_globals : Scope::event_globals,
                     ElementKind::ignored);
    }
    // Skipping these as unknown elements would silently drop events.
    if (boost::iequals(name, "event") || boost::iequals(name, "trace")) {
        throw xml::SyntaxError{item.position,
                               fmt::format("XES requires <{:.80}> to be lowercase", name)};
    }
    if (in_log && (name == "events" || name == "objects")) {
        throw xml::SyntaxError{item.position,
                               fmt::format("<{}> belongs to OCEL, not XES; flatten the log to one "
                                           "object type and export it as XES or CSV",
                                           name)};
    }
    return enter(Scope::other, ElementKind::unknown);
}

ElementKind StructureValidator::close_element(const Item& item) {
    const auto& [name, scope] = open_.back();
    if (item.name != name)
        throw xml::SyntaxError{item.position, format_tag_mismatch_error(name, item.name)};
    const auto element_kind = scope == Scope::trace ? ElementKind::trace_end : ElementKind::ignored;
    open_.pop_back();
    return element_kind;
}

void StructureValidator::reject_misplaced_item(const Item& item) const {
    throw xml::SyntaxError{item.position,
                           format_misplaced_element_error(open_.back().name, item.name)};
}

}  // namespace knockon::log_readers::xes
