#include "parsing/rows/parsed_sample.hpp"

#include <ranges>

namespace knockon::parsing {

ColumnSample sample_parsed_columns(const std::vector<std::string>& columns,
                                   const FormatRequest& request, MemberParserFactory make_parser) {
    // Without times, every column but the case, activity, resource and lifecycle is an attribute.
    ReaderOptions options = request.options;
    options.timestamp = no_timestamp;
    options.start_timestamp.clear();
    const KnockonNeed every_attribute{};
    ColumnSample sample;
    std::optional<EventPlan> plan;
    try {
        plan.emplace(columns, MoreColumns::possible, options, Wanted{{&every_attribute, 1}},
                     request.file_name);
    } catch (const OptionError&) {
        return sample;  // The caller's plan reports it.
    }
    std::vector<std::string_view> symbols{""};
    const auto intern = [&](std::string_view text) {
        symbols.emplace_back(sample.storage.emplace_back(text));
        return static_cast<std::uint32_t>(symbols.size() - 1);
    };
    const auto parser = make_parser(*plan, EventEncoder{*plan, options, {intern, intern}});
    const EventBlock& block = parser->parse_sample(std::string{request.start} + '\n');

    const std::size_t row_count =
        std::min(block.cases.size(), ColumnSample::max_values / columns.size());
    sample.values.assign(columns.size(), std::vector<std::string_view>(row_count));
    sample.can_grow = request.can_grow;
    std::string& text = sample.storage.emplace_back();
    text.reserve(3 * request.start.size());
    const auto store = [&](std::string_view value) -> std::string_view {
        if (text.capacity() - text.size() < value.size()) return sample.storage.emplace_back(value);
        return std::string_view{text.append(value)}.substr(text.size() - value.size());
    };
    std::vector<std::string_view> attributes(plan->get_attribute_names().size());
    std::size_t row = 0;
    for_each_record(block.records, [&](const EventRecord& record) {
        if (row == row_count) return;
        std::ranges::fill(attributes, std::string_view{});
        for_each_attribute(
            record, plan->get_layout(),
            [&](std::size_t index, std::string_view value) { attributes[index] = value; });
        for (auto [values, use] : std::views::zip(sample.values, plan->get_column_uses())) {
            if (use.attribute) values[row] = store(attributes[use.attribute->index]);
            if (use.role == Role::case_id) values[row] = store(block.cases[row].text);
            if (use.role == Role::activity) values[row] = symbols[record.activity];
        }
        ++row;
    });
    return sample;
}

}  // namespace knockon::parsing
