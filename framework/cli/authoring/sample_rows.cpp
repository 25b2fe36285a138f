#include "authoring/sample_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>
#include <utility>

namespace knockon::host {
namespace {

class SampleGenerator final {
public:
    SampleGenerator(const KnockonType& type, std::span<const KnockonNeed> needs)
        : type_{type}, out_{type} {
        for (const KnockonNeed& need : needs) {
            if (need.name == nullptr || is_declared(need.name)) continue;
            const Type default_type =
                need.name == std::string_view{"resource"} ? Type::symbol : Type::text;
            attributes_.emplace(need.name, need.type != 0 ? Type{need.type} : default_type);
        }
        if (type.carries_attributes != 0) attributes_.emplace("resource", Type::symbol);
    }

    BatchBuilder rows() && {
        const std::size_t count = find_child_tables(0).empty() ? flat_row_count : nested_row_count;
        for (std::size_t row = 0; row < count; ++row)
            add_row(0, {row, draw_below(activity_count), 1});
        for (std::size_t table = 1; table < type_.table_count; ++table) {
            if (type_.tables[table].parent == KNOCKON_HEADER) add_row(table, {0, 0, 1});
        }
        return std::move(out_);
    }

private:
    static constexpr std::size_t flat_row_count = 1200;
    static constexpr std::size_t nested_row_count = 120;
    static constexpr std::size_t activity_count = 7;
    static constexpr std::size_t case_count = 150;
    static constexpr std::size_t rows_per_outlier = 40;

    struct RowPosition {
        std::size_t index;           // Index among the parent's rows.
        std::size_t activity_index;  // Position in the cyclic sequence A, B, C, ...
        std::size_t children;        // Row count in each child table.
    };

    std::size_t draw_below(std::size_t limit) { return random_() % limit; }

    bool is_declared(std::string_view name) const {
        return std::ranges::any_of(tables_of(type_), [&](const KnockonTableSpec& table) {
            return std::ranges::contains(get_columns(table), name, &KnockonColumnSpec::name);
        });
    }

    static std::span<const KnockonColumnSpec> get_columns(const KnockonTableSpec& table) {
        return {table.columns, table.column_count};
    }

    std::vector<std::size_t> find_child_tables(std::size_t table) const {
        std::vector<std::size_t> children;
        for (std::size_t i = table + 1; i < type_.table_count; ++i) {
            if (std::cmp_equal(type_.tables[i].parent, table)) children.push_back(i);
        }
        return children;
    }

    /// Returns the row's start. A parent's interval covers those of its children.
    Time add_row(std::size_t table, RowPosition position) {
        out_.table(table).add_row();
        const bool is_outlier = draw_below(rows_per_outlier) == 0;
        current_time_ += std::chrono::minutes{30 + draw_below(60)};
        Time start =
            current_time_ - std::chrono::minutes{(60 + draw_below(60)) * (is_outlier ? 100 : 1)};
        position.children = 2 + draw_below(3);
        for (const std::size_t child : find_child_tables(table)) {
            // A tree has one edge fewer than nodes.
            const bool is_edge_table = type_.tables[child].name == std::string_view{"edges"};
            for (std::size_t i = 0; i < position.children - is_edge_table; ++i) {
                start = std::min(start, add_row(child, {i, position.activity_index + i, 0}));
            }
        }
        fill_row(table, position, start);
        return start;
    }

    void fill_row(std::size_t table, const RowPosition& position, Time start) {
        const KnockonTableSpec& spec = type_.tables[table];
        TableBuilder& rows = out_.table(table);
        const auto set = [&](ColumnBuilder& column) {
            with_type(column.type(), [&]<class T>(T) {
                column.set(rows.size() - 1,
                           generate_value<T>(column.name(), table, position, start));
            });
        };
        for (const KnockonColumnSpec& column : get_columns(spec)) {
            // Optional text and boolean columns have type-specific codes that random values would
            // violate.
            const bool is_coded = column.type > KNOCKON_TIME || column.name == start_time;
            if (column.optional == 0 || !is_coded) set(rows.column(column.name, Type{column.type}));
        }
        if (spec.parent == KNOCKON_HEADER) return;
        if (spec.column_count == 0) set(rows.column("value", Type::number));
        for (const auto& [name, type] : attributes_) {
            const bool is_case_attribute =
                name.starts_with("case:") && type_.name == std::string_view{"log"};
            if (is_case_attribute ? table == 0 : find_child_tables(table).empty())
                set(rows.attribute(name, type));
        }
    }

    template <class T>
    T generate_value(std::string_view name, std::size_t table, const RowPosition& position,
                     Time start) {
        if constexpr (std::same_as<T, Time>) {
            if (name == "open") return current_time_ - std::chrono::minutes{20};
            return name == "start" ? start : current_time_;
        } else if constexpr (std::same_as<T, std::int64_t>) {
            return static_cast<std::int64_t>(generate_integer(name, position));
        } else if constexpr (std::same_as<T, double>) {
            return static_cast<double>(1 + draw_below(40)) / (name == "weight" ? 40 : 4);
        } else if constexpr (std::same_as<T, bool>) {
            return draw_below(2) == 0;
        } else {
            text_ = generate_text(name, table, position);
            return T{text_};
        }
    }

    std::size_t generate_integer(std::string_view name, const RowPosition& position) {
        if (name == "id" || name == "target") return position.index + 1;
        if (name == "source") return draw_below(position.index + 1);
        return name == "outliers" ? position.children : 1 + draw_below(9);
    }

    std::string generate_text(std::string_view name, std::size_t table,
                              const RowPosition& position) {
        if (name == "case") {
            const bool is_trace = table == 0 && !find_child_tables(0).empty();
            return std::to_string(1 + (is_trace ? position.index : draw_below(case_count)));
        }
        if (name == "activity" || name == "from" || name == "to") {
            return {
                static_cast<char>('A' + position.activity_index % activity_count + (name == "to"))};
        }
        return fmt::format("{} {}", name, 1 + draw_below(3));
    }

    static constexpr std::string_view start_time = "start_time";

    const KnockonType& type_;
    BatchBuilder out_;
    std::map<std::string, Type> attributes_;
    std::minstd_rand random_;
    Time current_time_ = std::chrono::sys_days{std::chrono::year{2024} / 1 / 1};
    std::string text_;
};

}  // namespace

BatchBuilder generate_sample_rows(const KnockonType& type, std::span<const KnockonNeed> needs) {
    return SampleGenerator{type, needs}.rows();
}

}  // namespace knockon::host
