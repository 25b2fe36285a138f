#include "engine/conversion.hpp"

#include <fmt/chrono.h>

#include <charconv>

#include "engine/needs.hpp"

namespace knockon::host {
namespace {

template <class T>
std::string format_value(T value) {
    if constexpr (std::is_same_v<T, Symbol>) {
        return std::string{value.text()};
    } else if constexpr (std::is_same_v<T, Text>) {
        return std::string{value.view()};
    } else if constexpr (std::is_same_v<T, Time>) {
        const auto whole_seconds = std::chrono::floor<std::chrono::seconds>(value);
        return fmt::format("{:%FT%T}.{:06}Z", fmt::gmtime(whole_seconds.time_since_epoch().count()),
                           (value - whole_seconds).count());
    } else {
        return fmt::format("{}", value);
    }
}

/// Never converts to Time: only readers know a log's time format.
template <class T>
std::optional<T> parse_converted(const std::string& text) {
    if constexpr (std::is_same_v<T, Symbol> || std::is_same_v<T, Text>) {
        return T{text};
    } else if constexpr (std::is_same_v<T, bool>) {
        if (text == "true" || text == "false") return text == "true";
    } else if constexpr (std::is_arithmetic_v<T>) {
        T number{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error == std::errc{} && end == text.data() + text.size()) return number;
    }
    return std::nullopt;
}

/// Returns false if `value` cannot be converted to the column's type.
template <class From>
bool set_converted(ColumnBuilder& column, std::size_t row, From value) {
    if (type_of<From> == column.type()) {
        column.set(row, value);
        return true;
    }
    const std::string text = format_value(value);
    return with_type(column.type(), [&]<class To>(To) {
        const std::optional<To> result = parse_converted<To>(text);
        if (result) column.set(row, *result);
        return result.has_value();
    });
}

}  // namespace

ConvertedBatch::ConvertedBatch(const Batch& batch, Input& input, bool count_failures)
    : abi_{batch.abi()} {
    Stage& stage = *input.stage;
    for (const KnockonNeed& need : input.needs) {
        if (!requires_conversion(stage, need)) continue;
        std::int64_t failure_count = 0;
        for (std::size_t table = 0; table < abi_.table_count; ++table) {
            failure_count += convert_column(table, need.name, Type{need.type});
        }
        if (failure_count == 0 || !count_failures) continue;
        const std::lock_guard lock{stage.run.report_mutex};
        stage.counters[fmt::format("values of \"{}\" that are no {}, taken as absent", need.name,
                                   name_of(Type{need.type}))] += failure_count;
    }
}

std::int64_t ConvertedBatch::convert_column(std::size_t table, std::string_view name, Type type) {
    const Table source_table{abi_.tables[table]};
    std::vector<AnyColumn> sources;
    for (const AnyColumn column : source_table.columns()) {
        if (column.name() == name) sources.push_back(column);
    }
    if (sources.empty() || (sources.size() == 1 && sources[0].type() == type)) return 0;

    const std::uint32_t flags = sources[0].abi().flags & KNOCKON_ATTRIBUTE;
    ColumnBuilder& result = converted_.emplace_back(name, type, flags);
    std::int64_t failure_count = 0;
    for (const std::uint32_t row : source_table.rows()) {
        const auto convert_value = [&](auto value) {
            failure_count += set_converted(result, row, value) ? 0 : 1;
        };
        for (const AnyColumn source : sources) {
            if (source.visit(row, convert_value)) break;
        }
    }
    result.pad(source_table.size());

    auto& columns = column_lists_.emplace_back();
    for (const AnyColumn column : source_table.columns()) {
        if (column.name() != name) columns.push_back(column.abi());
    }
    columns.push_back(result.abi());
    if (tables_.empty()) tables_.assign(abi_.tables, abi_.tables + abi_.table_count);
    tables_[table].columns = columns.data();
    tables_[table].column_count = columns.size();
    abi_.tables = tables_.data();
    return failure_count;
}

}  // namespace knockon::host
