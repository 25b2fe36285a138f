#include "xes/header.hpp"

#include <algorithm>

namespace knockon::log_readers::xes {
namespace {

namespace format = event_log::xes;

void append_element(std::string& markup, std::string_view name,
                    std::initializer_list<std::pair<std::string_view, std::string_view>> fields) {
    markup.append("<").append(name);
    for (const auto& [field, text] : fields) {
        if (text.data() == nullptr) continue;
        markup.append(" ").append(field).append("=\"");
        format::append_escaped(markup, text);
        markup += '"';
    }
    markup += "/>";
}

/// The writer declares the name and the time itself.
void append_global(std::string& markup, const Value& value) {
    if (value.key == format::name_key || value.key == format::time_key) return;
    if (!value.parsed || value.type > Tag::id) return;
    append_element(markup, get_element_name(value.type),
                   {{"key", value.key}, {"value", value.text}});
}

}  // namespace

void Header::add(ElementKind element_kind, std::span<const Value> values) {
    const auto field = [&](std::string_view name) {
        return std::pair{name, find_value_text(values, name)};
    };
    if (element_kind == ElementKind::extension) {
        const auto prefix = find_value_text(values, "prefix");
        if (std::ranges::contains(format::standard_extensions, prefix, &format::Extension::prefix))
            return;
        append_element(extension_markup_, "extension",
                       {field("name"), field("prefix"), field("uri")});
    } else if (element_kind == ElementKind::classifier) {
        append_element(classifier_markup_, "classifier",
                       {field("name"), field("scope"), field("keys")});
        if (find_value_text(values, "scope") == "trace") return;
        classifiers_.push_back({std::string{find_value_text(values, "name")},
                                std::string{find_value_text(values, "keys")}});
    } else if (!values.empty()) {
        const bool is_event_global = element_kind == ElementKind::event_global;
        append_global(is_event_global ? event_global_markup_ : trace_global_markup_,
                      values.front());
    }
}

bool Header::has_markup() const {
    return !(extension_markup_.empty() && trace_global_markup_.empty() &&
             event_global_markup_.empty() && classifier_markup_.empty());
}

void Header::write_markup(TableBuilder& table, std::size_t row) const {
    const auto write = [&](std::string_view column, std::string_view markup) {
        if (markup.empty()) return;
        table.column(column, Type::text, get_column_flags(Tag::declarations))
            .set(row, Text{markup});
    };
    write(format::extensions_column, extension_markup_);
    write(format::trace_globals_column, trace_global_markup_);
    write(format::event_globals_column, event_global_markup_);
    write(format::classifiers_column, classifier_markup_);
}

}  // namespace knockon::log_readers::xes
