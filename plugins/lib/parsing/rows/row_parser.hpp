// The interface of the parsers that turn complete rows into events.
#pragma once

#include <memory>

#include "parsing/rows/event_encoder.hpp"

namespace knockon::parsing {

/// Where the columns of a file's first header are under a later header.
struct ColumnPositions {
    std::vector<std::optional<std::size_t>> positions;
    std::size_t width = 0;
};

/// Null for the order of the first header.
using ColumnOrder = std::shared_ptr<const ColumnPositions>;

/// Not thread-safe. Blocks may be parsed in any order, each by any parser with the same plan and
/// with the column order in which the previous block ended.
class RowParser {
public:
    explicit RowParser(EventEncoder encoder) : encoder_{std::move(encoder)} {}
    virtual ~RowParser() = default;

    /// The length of the longest prefix of `text` that consists of complete rows. Thread-safe.
    virtual std::size_t find_complete_rows_end(std::string_view text) const = 0;

    /// `rows` ends with a line break and is followed by `text_padding`. `month_first` selects how
    /// 03/04/2021 is parsed. The result is valid until the next call, and refers to `rows`.
    const EventBlock& parse(std::string_view rows, bool month_first);

    /// Parses the complete rows at the start of unpadded `text`, day first. The result is valid
    /// until the next call of `parse` or `parse_sample`.
    const EventBlock& parse_sample(std::string text);

    /// The order of the next row. A header among the parsed rows changes it.
    const ColumnOrder& get_column_order() const { return column_order_; }
    void set_column_order(ColumnOrder order) { column_order_ = std::move(order); }

protected:
    /// Passes each row to `encoder`, and returns the line count.
    virtual std::size_t encode_rows(std::string_view rows, EventEncoder& encoder) = 0;

private:
    EventEncoder encoder_;
    std::string sample_;
    ColumnOrder column_order_;
};

using RowParserFactory = std::function<std::unique_ptr<RowParser>()>;

}  // namespace knockon::parsing
