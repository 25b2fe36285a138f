#include "sweep/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

namespace knockon::host {
namespace {

constexpr double panel_width = 400;
constexpr double left_margin = 64;
constexpr double top_margin = 36;
constexpr double area_width = 316;
constexpr double area_height = 180;
constexpr double character_width = 7;
constexpr double line_height = 20;
constexpr std::size_t panels_per_row = 3;
constexpr std::size_t max_label_length = 28;
constexpr std::size_t max_legend_entries = 30;

std::string escape_xml(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (c == '&' || c == '<' || c == '>') {
            escaped += fmt::format("&#{};", int{c});
        } else {
            escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
        }
    }
    return escaped;
}

/// Retains the end of a long label, where paths and tables usually differ.
std::string truncate_label(const std::string& label) {
    if (label.size() <= max_label_length) return label;
    std::size_t begin = label.size() - max_label_length;
    while ((label[begin] & 0xC0) == 0x80) ++begin;
    return "…" + label.substr(begin);
}

/// Uses the colour-blind-safe Okabe-Ito palette, or a gradient for more than six lines.
std::string get_line_colour(std::size_t line, std::size_t lines) {
    constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
    if (lines <= palette.size()) return palette[line];
    constexpr int ramp[][3] = {
        {68, 1, 84}, {49, 104, 182}, {33, 165, 133}, {230, 180, 0}, {200, 40, 20}};
    const double ramp_position = 3.999 * static_cast<double>(line) / static_cast<double>(lines - 1);
    const auto stop = static_cast<std::size_t>(ramp_position);
    const auto mix = [&](int channel) {
        return std::lround(
            std::lerp(ramp[stop][channel], ramp[stop + 1][channel], fmod(ramp_position, 1)));
    };
    return fmt::format("#{:02x}{:02x}{:02x}", mix(0), mix(1), mix(2));
}

/// A vertical axis with round ticks. It includes zero, except for a score.
struct Scale {
    explicit Scale(const ResultColumn& result_column) {
        double min_value = result_column.is_score ? INFINITY : 0;
        double max_value = -min_value;
        for (const double value : result_column.values) {
            if (!std::isfinite(value)) continue;
            min_value = std::min(min_value, value);
            max_value = std::max(max_value, value);
        }
        if (min_value > max_value) min_value = max_value = 0;
        const double approximate_step = (max_value > min_value ? max_value - min_value : 1) / 5;
        const double power = std::pow(10, std::floor(std::log10(approximate_step)));
        for (const double factor : {10, 5, 2, 1}) {
            if (factor * power >= approximate_step) step = factor * power;
        }
        low = std::floor(min_value / step) * step;
        steps = std::max(1, static_cast<int>(std::ceil((max_value - low) / step - 1e-9)));
    }

    double y(double value) const { return area_height * (1 - (value - low) / (step * steps)); }

    double low = 0;
    double step = 1;
    int steps = 1;
};

class Plot final {
public:
    explicit Plot(const Grid& grid) : grid_{grid} {
        const auto count = [](const Axis& axis) { return axis.values.size(); };
        x_axis_ = std::ranges::max_element(grid.get_axes(), {}, count) - grid.get_axes().begin();
        for (std::size_t combination = 0; combination < grid.size(); ++combination) {
            find_or_add_line(combination).combinations.push_back(combination);
        }
        std::size_t max_length = 0;
        for (const std::size_t combination : lines_[0].combinations) {
            ticks_.push_back(truncate_label(grid.get_label(combination, x_axis_)));
            max_length = std::max(max_length, ticks_.back().size());
        }
        const double needed = character_width * static_cast<double>(max_length + 1);
        has_rotated_ticks_ = needed > get_tick_spacing();
        bottom_margin_ = has_rotated_ticks_ ? 16 + 0.7 * needed : 22;
    }

    std::string draw(const std::vector<ResultColumn>& result_columns) {
        const std::size_t columns =
            std::clamp<std::size_t>(result_columns.size(), 1, panels_per_row);
        const double panel_height = top_margin + area_height + bottom_margin_ + 30;
        double width = panel_width * static_cast<double>(columns);
        double top = draw_legend(width);
        for (std::size_t index = 0; index < result_columns.size(); ++index) {
            if (index > 0 && index % columns == 0) top += panel_height;
            const double left = panel_width * static_cast<double>(index % columns);
            add_element(R"svg(<g transform="translate({} {})">)svg", left + left_margin,
                        top + top_margin);
            draw_panel(result_columns[index]);
            add_element("</g>");
        }
        return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" )"
                           R"(viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="12" )"
                           R"(fill="#222"><rect width="100%" height="100%" fill="white"/>)"
                           "\n{2}</svg>\n",
                           width, std::ceil(top + panel_height), body_);
    }

private:
    struct Line {
        std::string name;
        std::vector<std::size_t> combinations;
    };

    template <class... Arguments>
    void add_element(fmt::format_string<Arguments...> element, Arguments&&... arguments) {
        body_ += fmt::format(element, std::forward<Arguments>(arguments)...) + '\n';
    }

    void add_text(double x, double y, std::string_view text, std::string_view attributes) {
        add_element(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes,
                    escape_xml(text));
    }

    Line& find_or_add_line(std::size_t combination) {
        std::vector<std::string> parts;
        std::size_t index = 0;
        for (std::size_t axis = 0; axis < grid_.get_axes().size(); ++axis) {
            if (axis == x_axis_) continue;
            index = index * grid_.get_axes()[axis].values.size() +
                    grid_.get_value_index(combination, axis);
            parts.push_back(grid_.get_axes()[axis].key + " = " +
                            truncate_label(grid_.get_label(combination, axis)));
        }
        if (index == lines_.size()) lines_.push_back({join_strings(parts), {}});
        return lines_[index];
    }

    double get_tick_spacing() const { return area_width / static_cast<double>(ticks_.size()); }
    double x(std::size_t tick) const {
        return get_tick_spacing() * (static_cast<double>(tick) + 0.5);
    }

    /// Returns the legend's height, and increases `width` to fit its longest entry.
    double draw_legend(double& width) {
        if (lines_.size() == 1) return 0;
        if (lines_.size() > max_legend_entries) {
            add_text(16, line_height, "Too many lines to name: see sweep.csv", "");
            return line_height;
        }
        const auto length = [](const Line& line) { return line.name.size(); };
        const auto max_length = static_cast<double>(length(std::ranges::max(lines_, {}, length)));
        const double entry = 32 + character_width * max_length;
        width = std::max(width, entry + 16);
        const auto columns = static_cast<std::size_t>((width - 16) / entry);
        double y = 0;
        for (std::size_t line = 0; line < lines_.size(); ++line) {
            if (line % columns == 0) y += line_height;
            const double left = 16 + entry * static_cast<double>(line % columns);
            add_element(R"(<rect x="{}" y="{}" width="14" height="8" fill="{}"/>)", left, y - 8,
                        get_line_colour(line, lines_.size()));
            add_text(left + 20, y, lines_[line].name, "");
        }
        return y;
    }

    void draw_panel(const ResultColumn& result_column) {
        const Scale scale{result_column};
        add_text(0, -12, result_column.name, R"(font-weight="bold" font-size="13")");
        for (int step = 0; step <= scale.steps; ++step) {
            const double value = scale.low + step * scale.step;
            add_element(R"(<path d="M0 {:.1f}h{}" stroke="#ddd"/>)", scale.y(value), area_width);
            add_text(-6, scale.y(value) + 4, format_rounded(value), R"(text-anchor="end")");
        }
        draw_ticks();
        for (std::size_t line = 0; line < lines_.size(); ++line)
            draw_line(line, result_column, scale);
        if (!result_column.is_score) return;
        if (const auto best = result_column.find_best_combination()) {
            add_element(R"(<circle cx="{:.1f}" cy="{:.1f}" r="7" fill="none" stroke="#222"/>)",
                        x(grid_.get_value_index(*best, x_axis_)),
                        scale.y(result_column.values[*best]));
        }
    }

    void draw_ticks() {
        const auto tick_stride = static_cast<std::size_t>(std::ceil(16 / get_tick_spacing()));
        const double y = area_height + 16;
        for (std::size_t tick = 0; tick < ticks_.size(); tick += tick_stride) {
            const std::string rotation = fmt::format(
                R"svg(text-anchor="end" transform="rotate(-45 {:.1f} {})")svg", x(tick), y);
            add_text(x(tick), y, ticks_[tick],
                     has_rotated_ticks_ ? rotation : R"(text-anchor="middle")");
        }
        add_text(area_width / 2, area_height + bottom_margin_ + 14, grid_.get_axes()[x_axis_].key,
                 R"(text-anchor="middle" fill="#666")");
    }

    /// Categorical values are unordered, so their points are not connected.
    void draw_line(std::size_t line, const ResultColumn& result_column, const Scale& scale) {
        const bool ordered = std::ranges::any_of(ticks_, [](const std::string& tick) {
            return std::isdigit(static_cast<unsigned char>(tick[0])) != 0;
        });
        const std::string colour = get_line_colour(line, lines_.size());
        std::string path;
        char path_command = 'M';
        for (std::size_t tick = 0; tick < ticks_.size(); ++tick) {
            const double value = result_column.values[lines_[line].combinations[tick]];
            if (std::isfinite(value)) {
                path += fmt::format("{}{:.1f} {:.1f}", path_command, x(tick), scale.y(value));
                add_element(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}"/>)", x(tick),
                            scale.y(value), ordered ? 2.5 : 4, colour);
            }
            path_command = std::isfinite(value) ? 'L' : 'M';
        }
        if (ordered)
            add_element(R"(<path d="{}" fill="none" stroke="{}" stroke-width="1.5"/>)", path,
                        colour);
    }

    const Grid& grid_;
    std::size_t x_axis_ = 0;
    std::vector<Line> lines_;
    std::vector<std::string> ticks_;
    bool has_rotated_ticks_ = false;
    double bottom_margin_ = 0;
    std::string body_;
};

}  // namespace

std::string render_sweep_plot(const Grid& grid, const std::vector<ResultColumn>& result_columns) {
    return Plot{grid}.draw(result_columns);
}

}  // namespace knockon::host
