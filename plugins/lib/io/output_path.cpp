#include "io/output_path.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <ranges>

namespace knockon::io {
namespace {

/// The lists of extensions are separated by spaces.
struct SinkExtensions {
    std::string_view sink;
    /// The first one is the default.
    std::string_view supported;
    /// Formats that no sink writes, and for which this sink is the closest replacement.
    std::string_view related;
    bool can_compress = false;
};

constexpr SinkExtensions sink_extensions[] = {
    {"csv_sink", ".csv .tsv", ".sqlite .sqlite3 .db .duckdb .sql", true},
    {"json_sink", ".json .jsonl .ndjson", ".yaml .yml .toml .jsonocel", true},
    {"xes_sink", ".xes .xml", ".mxml .xmlocel", true},
    {"xlsx_sink", ".xlsx", ".xls .xlsm .xlsb .ods"},
    {"parquet_sink", ".parquet .pq .arrow .feather .ipc .arrows", ".orc .avro .pkl .h5"},
    {"dot_sink", ".dot .gv", ".graphml .gexf"},
    {"svg_sink", ".svg .xml", ".svgz .png .jpg .jpeg .gif .webp .eps .pdf"},
    {"html_report", ".html .htm", ".docx .pptx .odt"},
    {"ptml_sink", ".ptml .xml", ""},
    {"pnml_sink", ".pnml .xml", ".bpmn"},
    {"stream_sink", ".stream", ""}};

constexpr std::string_view gzip_extensions = ".gz .gzip";
constexpr std::string_view zstd_extensions = ".zst .zstd";
constexpr std::string_view other_compression_extensions =
    ".xz .bz2 .lz4 .lzma .br .snappy .z .zip .7z .rar .tar .tgz";

bool lists_extension(std::string_view list, std::string_view extension) {
    return std::ranges::any_of(std::views::split(list, ' '),
                               [&](auto item) { return std::string_view{item} == extension; });
}

std::string_view get_default_extension(const SinkExtensions& entry) {
    return entry.supported.substr(0, entry.supported.find(' '));
}

[[noreturn]] void reject_extension(const SinkExtensions& own, const std::string& path,
                                   std::string_view extension, std::string_view alternative) {
    throw OptionError{
        "path", fmt::format("{} does not write {} files such as \"{}\"; end the path "
                            "in {}{}",
                            own.sink, extension, path, get_default_extension(own), alternative)};
}

void reject_foreign_extension(const Context& context, const SinkExtensions& own,
                              const std::string& path, std::string_view extension) {
    if (lists_extension(own.supported, extension)) return;
    for (const SinkExtensions& other : sink_extensions) {
        const bool is_supported = lists_extension(other.supported, extension);
        if (!is_supported && !lists_extension(other.related, extension)) continue;
        const std::string alternative = fmt::format(
            ", or write {} with {}: {}", is_supported ? extension : get_default_extension(other),
            other.sink, context.flag("type", other.sink));
        reject_extension(own, path, extension, &other == &own ? "" : alternative);
    }
}

}  // namespace

OutputFormat validate_output_path(const Context& context, std::string_view sink,
                                  const std::string& path) {
    const SinkExtensions& own = *std::ranges::find(sink_extensions, sink, &SinkExtensions::sink);
    const std::filesystem::path name = boost::to_lower_copy(path);
    const std::string suffix = name.extension();
    OutputFormat format{suffix};
    if (lists_extension(gzip_extensions, suffix)) format.compression = Compression::gzip;
    if (lists_extension(zstd_extensions, suffix)) format.compression = Compression::zstd;
    if (format.compression != Compression::none) format.extension = name.stem().extension();

    reject_foreign_extension(context, own, path, format.extension);
    if (lists_extension(other_compression_extensions, format.extension)) {
        reject_extension(own, path, format.extension,
                         own.can_compress ? ", followed by .gz or .zst to compress it" : "");
    }
    if (format.compression != Compression::none && !own.can_compress) {
        reject_extension(own, path, suffix, "");
    }
    return format;
}

}  // namespace knockon::io
