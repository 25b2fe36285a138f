#include "record_batches/batch_parser.hpp"

#include <ranges>

#include "parsing/rows/limits.hpp"

namespace knockon::log_readers {
namespace {

std::string get_column_name(const ArrowSchema& column) {
    return column.name != nullptr ? column.name : "";
}

void append_sample_values(std::span<const std::string_view> values, std::size_t column,
                          parsing::ColumnSample& sample) {
    std::string& storage = sample.storage.emplace_back();
    for (const std::string_view value : values) storage += value;
    storage.append(parsing::text_padding, ' ');
    for (const char* copy = storage.data(); const std::string_view value : values) {
        sample.values[column].emplace_back(std::exchange(copy, copy + value.size()), value.size());
    }
}

parsing::ColumnSample sample_columns(RecordBatchStream& stream, std::span<const int> columns,
                                     std::size_t row_count) {
    parsing::ColumnSample sample;
    sample.values.resize(columns.size());
    while (row_count > 0 && !columns.empty()) {
        const RecordBatch batch = stream.read_batch();
        if (!batch) return sample;
        const std::size_t slice_rows = std::min<std::size_t>(row_count, batch->length);
        for (const auto [index, column] : std::views::enumerate(columns)) {
            ColumnDecoder decoder{*stream.get_columns()[column], TimeEncoding::iso_time, "UTC"};
            append_sample_values(
                decoder.decode_rows(*batch->children[column], batch->offset, slice_rows), index,
                sample);
        }
        row_count -= slice_rows;
    }
    sample.can_grow = true;
    return sample;
}

TimeEncoding select_time_encoding(parsing::Role role, const parsing::EventPlan& plan) {
    using parsing::Role;
    if (role == Role::date || role == Role::start_date) return TimeEncoding::iso_date;
    const bool is_time = role == Role::time || role == Role::start;
    const bool has_dates = !plan.get_column_name(Role::date).empty() ||
                           !plan.get_column_name(Role::start_date).empty();
    return is_time && !has_dates ? TimeEncoding::packed : TimeEncoding::iso_time;
}

}  // namespace

std::vector<int> find_supported_columns(const RecordBatchStream& stream) {
    std::vector<int> indices;
    for (const auto [index, column] : std::views::enumerate(stream.get_columns())) {
        if (ColumnDecoder::is_supported(*column)) indices.push_back(static_cast<int>(index));
    }
    return indices;
}

std::shared_ptr<parsing::EventPlan> plan_table_events(const RecordBatchTable& table,
                                                      const parsing::ReaderOptions& options,
                                                      Wanted wanted) {
    constexpr std::size_t initial_rows = 4096;
    constexpr std::size_t max_rows = 1 << 18;
    for (std::size_t row_count = initial_rows;; row_count *= 8) {
        RecordBatchStream stream{table, {.batch_rows = initial_rows / 4}};
        const std::vector<int> columns = find_supported_columns(stream);
        std::vector<std::string> names;
        names.reserve(columns.size());
        for (const int column : columns) {
            names.push_back(get_column_name(*stream.get_columns()[column]));
        }
        const std::size_t row_limit =
            std::min(max_rows, parsing::ColumnSample::max_values / (columns.size() + 1));
        parsing::ColumnSample sample =
            sample_columns(stream, columns, std::min(row_count, row_limit));
        sample.can_grow = sample.can_grow && row_count < row_limit;
        auto plan = std::make_shared<parsing::EventPlan>(
            std::move(names), parsing::MoreColumns::never, options, wanted, table.name, sample);
        if (!plan->needs_larger_sample()) return plan;
    }
}

std::vector<std::size_t> find_required_columns(const parsing::EventPlan& plan) {
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < plan.get_column_uses().size(); ++index) {
        const parsing::ColumnUse& use = plan.get_column_uses()[index];
        if (use.role || use.attribute || std::ranges::contains(plan.get_milestones(), index)) {
            indices.push_back(index);
        }
    }
    return indices;
}

BatchParser::BatchParser(std::span<const ArrowSchema* const> schema, const parsing::EventPlan& plan,
                         const parsing::ReaderOptions& options, const parsing::Interners& interners)
    : encoder_{plan, options, interners} {
    const std::vector<std::size_t> plan_columns = find_required_columns(plan);
    for (std::size_t column = 0; column < plan_columns.size(); ++column) {
        const auto make_decoder = [&](TimeEncoding encoding) {
            return ColumnDecoder{*schema[column], encoding, options.timezone};
        };
        const auto& [role, attribute] = plan.get_column_uses()[plan_columns[column]];
        if (role)
            roles_.push_back({*role, column, make_decoder(select_time_encoding(*role, plan))});
        if (attribute) {
            const auto encoding =
                attribute->type == Type::time ? TimeEncoding::packed : TimeEncoding::iso_time;
            attributes_.push_back({*attribute, column, make_decoder(encoding)});
        }
        if (std::ranges::contains(plan.get_milestones(), plan_columns[column])) {
            milestones_.push_back(
                {get_column_name(*schema[column]).append(parsing::text_padding, ' '), column,
                 make_decoder(TimeEncoding::packed)});
        }
    }
}

inline void BatchParser::encode_event(std::size_t row, const parsing::RowValues& values) {
    if (!encoder_.add(row, values)) return;
    for (const auto& attribute : attributes_) {
        encoder_.add_attribute(attribute.use, attribute.values[row],
                               attribute.decoder.get_declared_type());
    }
}

void BatchParser::encode_milestones(std::size_t row, parsing::RowValues values) {
    bool has_event = false;
    for (const auto& milestone : milestones_) {
        if (encoder_.is_absent_time(milestone.values[row])) continue;
        has_event = true;
        values[parsing::Role::time] = milestone.values[row];
        values[parsing::Role::activity] = {milestone.use.data(),
                                           milestone.use.size() - parsing::text_padding};
        encode_event(row, values);
    }
    if (!has_event) ++encoder_.get_counters().rows_without_event;
}

const parsing::EventBlock& BatchParser::parse_slice(const RecordBatchSlice& slice,
                                                    bool month_first) {
    const auto decode_columns = [&](auto& columns) {
        for (auto& bound : columns) {
            bound.values =
                bound.decoder.decode_rows(*slice.batch->children[bound.column],
                                          slice.batch->offset + slice.first_row, slice.row_count);
        }
    };
    decode_columns(roles_);
    decode_columns(attributes_);
    decode_columns(milestones_);

    encoder_.begin_block(month_first);
    parsing::RowValues values;
    for (std::size_t row = 0; row < slice.row_count && !encoder_.has_failed(); ++row) {
        for (const auto& role : roles_) values[role.use] = role.values[row];
        if (milestones_.empty()) {
            encode_event(row, values);
        } else {
            encode_milestones(row, values);
        }
    }
    return encoder_.end_block(slice.row_count);
}

}  // namespace knockon::log_readers
