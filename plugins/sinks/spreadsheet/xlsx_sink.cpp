#include <knockon/stage.hpp>
#include <ranges>

#include "io/output_path.hpp"
#include "workbook.hpp"

namespace knockon::spreadsheet {
namespace {

bool has_table(const Input& input, const std::optional<std::string>& name) {
    return std::ranges::any_of(tables_of(*input.type),
                               [&](const KnockonTableSpec& table) { return name == table.name; });
}

class XlsxSink final {
public:
    struct Options : tabular::FlatTableOptions {
        std::string path;

        void declare(OptionList& list) {
            list.add("path", path, "The file to write; \"-\" is standard output")
                .output_file()
                .required();
            FlatTableOptions::declare(list);
        }
    };

    static void ports(Ports& ports) {
        ports.input("rows", any_type, "Rows of any type; each input becomes a sheet").many();
    }

    XlsxSink(const Options& options, Context context) : path_{options.path}, context_{context} {
        io::validate_output_path(context, "xlsx_sink", path_);
        context.need_whole_input("use csv_sink");
        // `table` applies to the inputs that have it. If none has, FlatTable reports the error.
        const bool is_table_known = std::ranges::any_of(
            context.inputs(), [&](const Input& input) { return has_table(input, options.table); });
        for (const auto [index, input] : std::views::enumerate(context.inputs())) {
            tabular::FlatTableOptions input_options{options.table, options.columns};
            if (is_table_known && !has_table(input, options.table)) input_options.table.reset();
            tables_.emplace_back(context, input_options, index);
            titles_.emplace_back(input.name);
        }
    }

    void start() { file_ = context_.open_file(path_); }

    void process(const Batch& batch) {
        tables_[batch.input()].add_batch(batch);
        if (!batch.is(types::table())) return;
        for (const Text title : batch.table("header").column<Text>("title")) {
            if (!title.view().empty()) titles_[batch.input()] = title.view();
        }
    }

    void finish() {
        Workbook workbook{context_};
        for (auto [title, table] : std::views::zip(titles_, tables_)) {
            workbook.add_table(title, table);
        }
        workbook.save(file_);
    }

private:
    std::string path_;
    Context context_;
    File file_;
    // One for each input.
    std::vector<tabular::FlatTable> tables_;
    std::vector<std::string> titles_;
};

}  // namespace

Component make_xlsx_sink() {
    return stage<XlsxSink>("xlsx_sink", "Writes an Excel workbook with a sheet for each input");
}

}  // namespace knockon::spreadsheet
