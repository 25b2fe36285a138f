// Formats the XES parser's output as text, for comparison.
#pragma once

#include <fmt/format.h>

#include "xes/fragment_stream.hpp"
#include "xes/structure_validator.hpp"
#include "xes/xml_scanner.hpp"

namespace knockon::test {

struct ParsedXes {
    /// "(" and ")" for a trace, "event", and "TAG KEY=VALUE" for an attribute, one to a line.
    std::string content;
    std::string problem;

    bool operator==(const ParsedXes&) const = default;
};

inline void describe_xes_item(log_readers::xes::ElementKind element_kind,
                              std::span<const log_readers::xes::Value> values, std::string& out) {
    using enum log_readers::xes::ElementKind;
    if (element_kind == trace_start) out += "(\n";
    if (element_kind == trace_end) out += ")\n";
    if (element_kind == trace_event || element_kind == top_level_event) {
        out += "event\n";
    } else if (element_kind != log_attribute && element_kind != trace_attribute) {
        return;
    }
    for (const auto& value : values) {
        out.append(value.type == log_readers::xes::Tag::nested ? "nested"
                                                               : get_element_name(value.type));
        out.append(" ").append(value.key).append("=").append(value.text).append("\n");
    }
}

inline ParsedXes parse_xes(const std::string& path, std::size_t block_size,
                           std::size_t threads = 1) {
    namespace xes = log_readers::xes;
    ParsedXes parsed;
    xes::KeyFilter keys;
    keys.add_all(true);
    xes::StructureValidator structure;
    std::unique_ptr<xes::Fragment> fragment;
    try {
        io::Input input{path};
        xes::FragmentStream stream{input, keys, {{"time:timestamp"}, "", "UTC"}, block_size};
        stream.enable_read_ahead(keys, threads);
        while ((fragment = stream.read_fragment())) {
            for (const xes::Item& item : fragment->items) {
                const auto values = fragment->get_values(item);
                describe_xes_item(structure.classify_item(item, values), values, parsed.content);
            }
            stream.recycle_fragment(std::move(fragment));
        }
        if (const auto problem = structure.find_end_of_file_error(stream.ends_inside_item())) {
            parsed.problem = fmt::format("{}: {}", stream.get_last_line(), *problem);
        }
    } catch (const log_readers::xml::SyntaxError& error) {
        parsed.problem =
            fmt::format("{}: {}", fragment->get_line_number(error.position), error.what());
    } catch (const std::runtime_error& error) {
        parsed.problem = error.what();
    }
    return parsed;
}

}  // namespace knockon::test
