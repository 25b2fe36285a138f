// Reads the sheets of an Office Open XML workbook (.xlsx, .xlsm) as CSV.
#pragma once

#include "io/archive_reader.hpp"
#include "parsing/reader_options.hpp"
#include "xlsx/cell_values.hpp"

namespace knockon::log_readers::xlsx {

/// Whether `archive` is an Office Open XML or OpenDocument file of any kind.
bool is_office_document(const io::ArchiveReader& archive);

class Workbook final {
public:
    /// `archive` outlives the workbook. Throws if the shared strings exceed `memory_budget`.
    Workbook(io::ArchiveReader& archive, const parsing::ReaderOptions& options,
             std::size_t memory_budget);

    const std::vector<std::string>& get_sheet_names() const { return sheet_names_; }

    /// Indices in `get_sheet_names()`.
    const std::vector<std::size_t>& get_visible_sheets() const { return visible_sheets_; }

    /// Invalidates the result of the previous call.
    std::unique_ptr<io::Input> open_sheet(std::size_t index);

private:
    struct Relationship {
        std::string id;
        std::string type;  ///< The last segment of the URI, such as "worksheet".
        std::string part;
    };

    std::unique_ptr<io::Input> open_part(std::string_view part);
    std::vector<Relationship> read_relationships(const std::string& part);
    void read_sheet_list(const std::string& part, std::span<const Relationship> relationships);
    void read_styles(const std::string& part);
    void read_shared_strings(const std::string& part, std::size_t memory_budget);

    io::ArchiveReader& archive_;
    char delimiter_;
    CellTables tables_;
    std::vector<std::string> sheet_names_;
    std::vector<std::string> sheet_parts_;
    std::vector<std::size_t> visible_sheets_;
};

}  // namespace knockon::log_readers::xlsx
