// Tracks the open elements, to classify each item and validate its position.
#pragma once

#include <string>
#include <vector>

#include "xes/fragment.hpp"

namespace knockon::log_readers::xes {

enum class ElementKind : std::uint8_t {
    ignored,
    unknown,  ///< well-formed, but not XES
    extension,
    classifier,
    trace_global,
    event_global,
    log_attribute,
    trace_start,
    trace_attribute,
    trace_event,
    trace_end,
    top_level_event,  ///< directly under the log
};

class StructureValidator final {
public:
    /// Call for each item in file order. Throws xml::SyntaxError.
    ElementKind classify_item(const Item& item, std::span<const Value> values) {
        const bool in_trace = !open_.empty() && open_.back().scope == Scope::trace;
        if (in_trace && item.kind == Item::Kind::event) return ElementKind::trace_event;
        if (in_trace && item.kind == Item::Kind::attribute) return ElementKind::trace_attribute;
        return open_.empty() ? classify_outside_log(item) : classify_inside_log(item, values);
    }

    /// The error message if the file ends at the current position, or nullopt.
    std::optional<std::string> find_end_of_file_error(bool inside_item) const;

private:
    enum class Scope : std::uint8_t { log, trace, trace_globals, event_globals, other };

    struct Element {
        std::string name;
        Scope scope;
    };

    ElementKind classify_outside_log(const Item& item);
    ElementKind classify_inside_log(const Item& item, std::span<const Value> values);
    ElementKind open_element(const Item& item, std::span<const Value> values);
    ElementKind close_element(const Item& item);
    [[noreturn]] void reject_misplaced_item(const Item& item) const;

    std::vector<Element> open_;
    bool saw_item_ = false;
    bool saw_doctype_ = false;
    bool saw_root_ = false;
};

}  // namespace knockon::log_readers::xes
