// The options that select the files, entries, sheets and objects that a log comes from.
#pragma once

#include <vector>

#include "io/input.hpp"
#include "parsing/log_format.hpp"
#include "parsing/reader_options.hpp"

namespace knockon::log_readers {

struct FileOptions : parsing::ReaderOptions {
    std::vector<std::string> paths;
    std::string entry;
    io::ExpansionLimit expansion;

    // Only log_reader declares these.
    parsing::LogFormat format = parsing::LogFormat::automatic;
    std::string sheet;
    std::string object_type;

    void declare(OptionList& list) {
        list.add("path", paths, "Files or directories that form one log; \"-\" is standard input")
            .input_file()
            .required();
        declare_event_options(list);
        declare_text_options(list);
        list.add("entry", entry, "The log's name in an archive, or a pattern such as \"*.csv\"");
        list.add("max_expansion", expansion.max_ratio,
                 "Limit on the ratio of decompressed size to file size, beyond the first 64 MiB")
            .at_least(1);
    }

    void declare_detection_options(OptionList& list) {
        list.add("format", format, {"auto", "xes", "csv", "jsonl"}, parsing::format_help);
        list.add("sheet", sheet, "The log's sheet in a workbook, or a pattern such as \"2024*\"");
        list.add("object_type", object_type, "OCEL only: the type of the objects that are cases");
    }
};

}  // namespace knockon::log_readers
