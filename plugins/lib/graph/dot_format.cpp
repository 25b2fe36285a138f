#include "graph/dot_format.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>

namespace knockon::graph {
namespace {

bool starts_code_point(char byte) {
    return (byte & 0xC0) != 0x80;
}

/// The size in bytes of the first `code_point_count` code points.
std::size_t get_prefix_size(std::string_view text, std::size_t code_point_count) {
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        if (starts_code_point(text[offset]) && code_point_count-- == 0) return offset;
    }
    return text.size();
}

void append_wrapped_line(std::string& out, std::string_view line) {
    constexpr std::size_t width = 28;
    constexpr int max_lines = 5;
    for (int line_count = 1; get_prefix_size(line, width) < line.size(); ++line_count) {
        const std::size_t prefix_size = get_prefix_size(line, width);
        const std::size_t space = line.rfind(' ', prefix_size);
        const bool breaks_at_space = space != std::string_view::npos && space > prefix_size / 3;
        out += line.substr(0, breaks_at_space ? space : prefix_size);
        if (line_count == max_lines) {
            out += "…";
            return;
        }
        out += '\n';
        line.remove_prefix(breaks_at_space ? space + 1 : prefix_size);
    }
    out += line;
}

double compute_pen_width(double weight) {
    return std::isfinite(weight) ? 1 + 2.5 * std::clamp(weight, 0.0, 1.0) : 1;
}

/// The subgraph is anonymous, because Graphviz orders named subgraphs by memory address.
std::string format_dot_cluster(const Drawing& drawing, std::size_t number) {
    std::string dot =
        fmt::format("  subgraph {{\n    cluster=true; id=g{0}; label={1}; fontsize=13;\n", number,
                    quote_dot_string(drawing.title));
    for (std::size_t i = 0; const Drawing::Node& node : drawing.nodes) {
        dot += fmt::format("    g{}n{} [label={}, {}, penwidth={:.2f}];\n", number, i++,
                           quote_dot_string(wrap_label(node.label)), get_dot_shape(node.shape),
                           compute_pen_width(node.weight));
    }
    for (const Drawing::Edge& edge : drawing.edges) {
        const std::string label =
            edge.label.empty() ? "" : "label=" + quote_dot_string(wrap_label(edge.label)) + ", ";
        dot += fmt::format("    g{0}n{1} -> g{0}n{2} [{3}penwidth={4:.2f}];\n", number, edge.source,
                           edge.target, label, compute_pen_width(edge.weight));
    }
    return dot + "  }\n";
}

}  // namespace

std::string wrap_label(std::string_view label) {
    std::string out;
    for (std::size_t end = 0; (end = label.find('\n')) != std::string_view::npos;) {
        append_wrapped_line(out, label.substr(0, end));
        out += '\n';
        label.remove_prefix(end + 1);
    }
    append_wrapped_line(out, label);
    return out;
}

std::string quote_dot_string(std::string_view text) {
    constexpr std::size_t max_code_points = 1000;  // Graphviz's limit is 16 KB.
    std::string quoted = "\"";
    for (const char c : text.substr(0, get_prefix_size(text, max_code_points))) {
        switch (c) {
            case '"': quoted += "\\\""; break;
            case '\\': quoted += "\\\\"; break;
            case '\n': quoted += "\\n"; break;
            case '&': quoted += "&amp;"; break;  // Labels resolve entities.
            default: quoted += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
        }
    }
    // XML cannot hold the noncharacters U+FFFE and U+FFFF.
    boost::replace_all(quoted, "\uFFFE", "\uFFFD");
    boost::replace_all(quoted, "\uFFFF", "\uFFFD");
    return quoted + '"';
}

std::string_view get_dot_shape(std::string_view shape) {
    if (shape == "circle") return "shape=circle, style=filled, width=0.3, margin=0.02";
    if (shape == "double_circle") return "shape=doublecircle, style=filled, width=0.3, margin=0.02";
    if (shape == "diamond") return "shape=diamond, style=filled, width=0.4, margin=0.02";
    if (shape == "bar") return "shape=box, style=filled, fillcolor=\"#334155\", width=0.12";
    return "shape=box";
}

std::string format_dot(std::span<const Drawing> drawings, std::string_view caption) {
    const bool top_down = std::ranges::any_of(drawings, &Drawing::top_down);
    std::string dot = fmt::format(R"(digraph knockon {{
  graph [label={}, labelloc=t, labeljust=l, rankdir={}, pad=0.2,
         fontname="DejaVu Sans", fontsize=16, color="#cbd5e1", style=rounded];
  node [style="rounded,filled", fillcolor="#f1f5f9", color="#334155", height=0.3,
        fontname="DejaVu Sans", fontsize=10];
  edge [color="#64748b", arrowsize=0.7, fontname="DejaVu Sans", fontsize=9];
)",
                                  quote_dot_string(caption), top_down ? "TB" : "LR");
    // With rankdir=LR, Graphviz stacks the clusters bottom to top.
    for (std::size_t i = 0; i < drawings.size(); ++i) {
        const std::size_t number = top_down ? i : drawings.size() - 1 - i;
        dot += format_dot_cluster(drawings[number], number + 1);
    }
    return dot + "}\n";
}

}  // namespace knockon::graph
