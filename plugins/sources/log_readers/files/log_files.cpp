#include "files/log_files.hpp"

#include <fmt/format.h>

#include <ranges>

#include "files/file_selection.hpp"
#include "io/archive_reader.hpp"
#include "io/generated_input.hpp"
#include "log_source.hpp"
#include "ocel/ocel.hpp"
#include "parsing/jsonl/json_records.hpp"
#include "parsing/rows/text.hpp"
#include "record_batches/table_file.hpp"
#include "xes/xes_rows.hpp"
#include "xlsx/workbook.hpp"

namespace knockon::log_readers {
namespace {

using parsing::JsonLayout;
using parsing::LogFormat;

std::vector<std::size_t> select_entries(const io::ArchiveReader& archive,
                                        const FileOptions& options, Context context) {
    const std::string& file = archive.get_input().get_name();
    const auto names = archive.get_entries() |
                       std::views::transform(&io::ArchiveReader::Entry::name) |
                       std::ranges::to<std::vector>();
    std::vector<std::size_t> indices = find_log_names(names);
    if (options.entry.empty() && indices.size() > 1) {
        throw OptionError{
            "entry", fmt::format("{} has several logs: {}; choose one with {}, or read all as one "
                                 "log with {}",
                                 file, quote_selected_names(names, indices),
                                 context.flag("entry", "NAME"), context.flag("entry", "*"))};
    }
    if (!options.entry.empty()) {
        // A pattern selects other entries only if it matches no log.
        const std::vector<std::size_t> logs = std::move(indices);
        indices = find_matching_names(names, options.entry);
        const auto is_log = [&](std::size_t i) { return std::ranges::binary_search(logs, i); };
        if (std::ranges::any_of(indices, is_log)) std::erase_if(indices, std::not_fn(is_log));
    }
    if (indices.empty()) {
        const std::string subject =
            options.entry.empty() ? "log" : "entry " + parsing::quote_value(options.entry);
        throw OptionError{"entry", fmt::format("{} has no {}; its entries are {}", file, subject,
                                               parsing::quote_names(names))};
    }
    note_unselected_names(context, file, names, indices);
    return indices;
}

std::vector<std::size_t> select_sheets(xlsx::Workbook& workbook, const std::string& file,
                                       const FileOptions& options, Context context) {
    const std::vector<std::string>& names = workbook.get_sheet_names();
    std::vector<std::size_t> indices = options.sheet.empty()
                                           ? workbook.get_visible_sheets()
                                           : find_matching_names(names, options.sheet);
    if (options.sheet.empty() && indices.size() > 1) {
        const auto is_empty = [&](std::size_t i) {
            return workbook.open_sheet(i)->peek(1).empty();
        };
        std::erase_if(indices, is_empty);
        if (indices.size() > 1) {
            std::erase_if(indices, [&](std::size_t i) {
                return !has_log_columns(*workbook.open_sheet(i), LogFormat::csv, options);
            });
        }
        if (indices.size() > 1) {
            throw OptionError{
                "sheet", fmt::format("{} has several sheets with events: {}; choose one with {}, "
                                     "or read several as one log with a pattern, such as {}",
                                     file, quote_selected_names(names, indices),
                                     context.flag("sheet", "NAME"), context.flag("sheet", "*"))};
        }
    }
    if (indices.empty()) {
        const std::string subject = options.sheet.empty()
                                        ? "visible sheet with columns for the case and the activity"
                                        : "sheet " + parsing::quote_value(options.sheet);
        throw OptionError{
            "sheet", fmt::format("{} has no {}; its sheets are {}; choose with {}", file, subject,
                                 parsing::quote_names(names), context.flag("sheet", "NAME"))};
    }
    note_unselected_names(context, file, names, indices);
    return indices;
}

}  // namespace

LogFiles::LogFiles(const FileOptions& options, Context context)
    : options_{options},
      context_{context},
      paths_{expand_directories(options.paths, context)},
      has_several_files_{paths_.size() > 1},
      files_{open_paths()},
      current_{files_.begin()} {}

bool LogFiles::advance() {
    ++current_;
    return current_ != files_.end();
}

std::optional<double> LogFiles::get_progress() const {
    return (*current_).input->get_progress().transform([&](double fraction) {
        return (static_cast<double>(path_index_) + fraction) / static_cast<double>(paths_.size());
    });
}

LogFiles::Generator LogFiles::open_paths() {
    for (; path_index_ < paths_.size(); ++path_index_) {
        auto input = std::make_unique<io::Input>(paths_[path_index_], options_.expansion);
        co_yield std::ranges::elements_of(open_input(std::move(input), false));
    }
}

LogFiles::Generator LogFiles::open_input(std::unique_ptr<io::Input> input, bool is_nested) {
    if (io::is_archive(*input)) {
        co_yield std::ranges::elements_of(open_archive(*input, is_nested));
    } else if (options_.format == LogFormat::automatic && ocel::is_database(*input)) {
        LogFile file{ocel::flatten_log(ocel::read_database(*input, context_.memory_budget()),
                                       *input, options_, context_),
                     LogFormat::csv, has_several_files_};
        co_yield file;
    } else if (is_table_file(*input)) {
        if (options_.format != LogFormat::automatic) {
            throw std::runtime_error{
                input->get_name() +
                " is Parquet or Arrow IPC; read it with log_reader and format \"auto\""};
        }
        LogFile file{std::move(input), LogFormat::automatic, has_several_files_};
        file.table = open_table_file(*file.input, context_);
        co_yield file;
    } else {
        co_yield std::ranges::elements_of(open_text(std::move(input)));
    }
}

LogFiles::Generator LogFiles::open_archive(io::Input& input, bool is_nested) {
    io::ArchiveReader archive{input};
    if (xlsx::is_office_document(archive)) {
        if (options_.format != LogFormat::automatic) {
            throw std::runtime_error{input.get_name() +
                                     " is a workbook; read it with log_reader and format \"auto\""};
        }
        xlsx::Workbook workbook{archive, options_, context_.memory_budget()};
        const auto indices = select_sheets(workbook, input.get_name(), options_, context_);
        has_several_files_ |= indices.size() > 1;
        for (const std::size_t index : indices) {
            LogFile file{workbook.open_sheet(index), LogFormat::csv, has_several_files_};
            co_yield file;
        }
        co_return;
    }
    if (is_nested) {
        throw std::runtime_error{input.get_name() + " is an archive inside an archive; extract it"};
    }
    const auto indices = select_entries(archive, options_, context_);
    has_several_files_ |= indices.size() > 1;
    for (const std::size_t index : indices) {
        co_yield std::ranges::elements_of(
            open_input(archive.open_entry(archive.get_entries()[index]), true));
    }
}

LogFiles::Generator LogFiles::open_text(std::unique_ptr<io::Input> input) {
    input->decode_text(options_.encoding);
    const bool detects_format = options_.format == LogFormat::automatic;
    const std::string name = input->get_name();
    LogFile file{
        nullptr,
        detects_format ? parsing::detect_log_format(name, input->peek(4096)) : options_.format,
        has_several_files_};
    if (file.format == LogFormat::xes && has_several_files_) {
        file.input = io::make_generated_input(xes::convert_to_jsonl(*input, options_, context_),
                                              name + " (events)", *input);
        file.format = LogFormat::jsonl;
    } else if (file.format == LogFormat::jsonl) {
        JsonLayout layout = parsing::detect_json_layout(*input);
        if (layout == JsonLayout::line_or_wrapper) {
            const bool is_event = has_log_columns(*input, LogFormat::jsonl, options_);
            layout = is_event ? JsonLayout::lines : JsonLayout::wrapper;
        }
        if (layout == JsonLayout::ocel) {
            if (!detects_format) {
                throw std::runtime_error{name +
                                         " is OCEL; read it with log_reader and format \"auto\""};
            }
            file.input = ocel::flatten_log(ocel::read_json(*input, context_.memory_budget()),
                                           *input, options_, context_);
            file.format = LogFormat::csv;
        } else if (layout != JsonLayout::lines) {
            file.input =
                io::make_generated_input(parsing::convert_to_jsonl(*input, layout), name, *input);
        }
    }
    if (!file.input) file.input = std::move(input);
    co_yield file;
}

}  // namespace knockon::log_readers
