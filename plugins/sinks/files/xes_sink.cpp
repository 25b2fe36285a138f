#include <fmt/format.h>

#include <knockon/log.hpp>
#include <knockon/stage.hpp>
#include <map>

#include "compressed_file.hpp"
#include "event_log/declared_zone.hpp"
#include "xes_attributes.hpp"

namespace knockon::files {
namespace {

namespace xes = event_log::xes;

constexpr XesLevel::Role trace_roles[] = {{"case", xes::name_key}};
constexpr XesLevel::Role event_roles[] = {
    {"activity", xes::name_key},     {"lifecycle", xes::lifecycle_key},
    {"resource", xes::resource_key}, {"start_time", xes::start_key},
    {"time", xes::time_key},         {"bridged", xes::bridged_key}};

constexpr XesLevel log_level{"\t", {}};
constexpr XesLevel trace_level{"\t\t", trace_roles};
constexpr XesLevel event_level{"\t\t\t", event_roles};

class XesSink final {
public:
    struct Options {
        std::string path;

        void declare(OptionList& list) {
            list.add("path", path, "The file to write; .gz or .zst compresses it")
                .output_file()
                .required();
        }
    };

    static void ports(Ports& ports) { ports.input("log", types::log(), "The log to write"); }

    XesSink(const Options& options, Context context)
        : path_{options.path},
          context_{context},
          compression_{io::validate_output_path(context, "xes_sink", path_).compression} {
        context.want_all_columns();
    }

    void start() { file_ = {context_.open_file(path_), compression_}; }

    void process(const Batch& batch) {
        if (event_log::find_declared_zone(batch)) return;
        buffer_header(batch.table("header"));
        const Traces log{batch};
        const XesAttributes traces{log.traces, trace_level, encoder_};
        const XesAttributes events{log.events, event_level, encoder_};
        for (const auto trace : log.rows()) {
            text_.append("\t<trace>\n");
            traces.write(text_, trace);
            for (const auto event : log.events_of(trace)) {
                has_times_ = has_times_ || log.times.has(event);
                text_.append("\t\t<event>\n");
                events.write(text_, event);
                text_.append("\t\t</event>\n");
                flush_if_full();
            }
            text_.append("\t</trace>\n");
            flush_if_full();
        }
    }

    void finish() {
        flush();
        // Log attributes that arrived after the header was written.
        log_attributes_.append("</log>\n");
        file_.write(log_attributes_.get_view());
        file_.end_frame();
        context_.count("control characters, which XML cannot hold, written as symbols",
                       encoder_.get_replaced_count());
    }

private:
    void buffer_header(Table header) {
        const XesAttributes attributes{header, log_level, encoder_};
        for (const auto row : header.rows()) {
            attributes.write(log_attributes_, row);
            for (const AnyColumn column : header.columns()) {
                if (xes::get_column_tag(column.abi().flags) != xes::Tag::declarations) continue;
                declarations_[std::string{column.name()}] += column.as<Text>()[row].view();
            }
        }
    }

    /// Returns the declarations in `column`, one per line.
    std::string format_declarations(std::string_view column, std::string_view indent) {
        std::string lines;
        for (const char byte : declarations_[std::string{column}]) {
            if (byte == '<') lines += indent;
            lines += byte;
            if (byte == '>') lines += '\n';
        }
        return lines;
    }

    std::string format_header() {
        std::string text =
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<log xes.version=\"1849-2016\" xes.features=\"nested-attributes\" "
            "xmlns=\"http://www.xes-standard.org/\">\n";
        for (const auto& [name, prefix] : xes::standard_extensions) {
            text += fmt::format(
                "\t<extension name=\"{0}\" prefix=\"{1}\" "
                "uri=\"http://www.xes-standard.org/{1}.xesext\"/>\n",
                name, prefix);
        }
        text += format_declarations(xes::extensions_column, "\t");

        constexpr std::string_view name =
            "\t\t<string key=\"concept:name\" value=\"__INVALID__\"/>\n";
        constexpr std::string_view time =
            "\t\t<date key=\"time:timestamp\" value=\"1970-01-01T00:00:00Z\"/>\n";
        text += fmt::format("\t<global scope=\"trace\">\n{}{}\t</global>\n", name,
                            format_declarations(xes::trace_globals_column, "\t\t"));
        text += fmt::format("\t<global scope=\"event\">\n{}{}{}\t</global>\n", name,
                            has_times_ ? time : "",
                            format_declarations(xes::event_globals_column, "\t\t"));
        text += format_declarations(xes::classifiers_column, "\t");
        return text.append(std::exchange(log_attributes_, {}).get_view());
    }

    void flush_if_full() {
        constexpr std::size_t chunk_size = std::size_t{256} << 10U;
        if (text_.size() >= chunk_size) flush();
    }

    /// The header is deferred to the first chunk, which determines whether events have times.
    void flush() {
        if (!std::exchange(is_header_written_, true)) file_.write(format_header());
        file_.write(text_.get_view());
        text_.clear();
    }

    std::string path_;
    Context context_;
    io::Compression compression_;
    CompressedFile file_;
    XesValueEncoder encoder_;
    std::map<std::string, std::string> declarations_;
    io::TextBuffer log_attributes_;
    io::TextBuffer text_;
    bool has_times_ = false;
    bool is_header_written_ = false;
};

}  // namespace

Component make_xes_sink() {
    return stage<XesSink>("xes_sink", "Writes a log as XES, with all its attributes");
}

}  // namespace knockon::files
