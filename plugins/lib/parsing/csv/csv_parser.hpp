// Parses CSV rows into events.
#pragma once

#include <bitset>

#include "parsing/csv/header.hpp"
#include "parsing/csv/splitter.hpp"
#include "parsing/rows/row_parser.hpp"

namespace knockon::parsing {

class CsvParser final : public RowParser {
public:
    /// `plan` was made from the header's columns, and outlives the parser.
    CsvParser(const CsvHeader& header, const EventPlan& plan, EventEncoder encoder);

    std::size_t find_complete_rows_end(std::string_view text) const override;

private:
    /// Offsets in the block.
    struct Row {
        std::size_t start;
        std::span<const std::uint32_t> ends;
        bool has_inner_quotes;
    };

    struct Milestone {
        std::string padded_name;
        std::size_t column;
    };

    std::size_t encode_rows(std::string_view rows, EventEncoder& encoder) override;
    void map_columns();
    void encode_row(const Row& row, EventEncoder& encoder);
    void encode_milestones(const Row& row, EventEncoder& encoder);
    bool skip_non_event(const Row& row, EventEncoder& encoder);
    bool try_read_header(const Row& row, EventEncoder& encoder);
    void reject_malformed_quote(const Row& row, std::size_t quote, EventEncoder& encoder) const;
    bool check_row_width(const Row& row, EventEncoder& encoder);
    bool is_empty_from(const Row& row, std::size_t first);
    std::string_view get_value(const Row& row, std::size_t column);
    std::string_view decode_value(std::string_view field);

    const CsvHeader header_;
    const EventPlan& plan_;
    const bool has_times_;
    /// The names of the case column and of the activity's, or of the first milestone.
    std::array<std::string, 2> key_names_;
    std::bitset<256> name_initials_;

    // The mapping of `mapped_order_`.
    ColumnOrder mapped_order_;
    std::size_t width_ = 0;
    std::size_t named_width_ = 0;
    std::vector<std::pair<Role, std::size_t>> roles_;
    std::vector<std::pair<AttributeUse, std::size_t>> attributes_;
    std::vector<Milestone> milestones_;

    std::string_view text_;
    CsvIndex index_;
    std::string scratch_;
    RowValues values_;
    std::vector<std::string_view> attribute_values_;
};

}  // namespace knockon::parsing
