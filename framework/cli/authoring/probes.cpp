#include "authoring/probes.hpp"

#include <fmt/core.h>

#include <knockon/stage.hpp>

#include "authoring/sample_rows.hpp"
#include "base/diagnostics.hpp"
#include "engine/batch_slice.hpp"

namespace knockon::host {
namespace {

Time find_earliest_time(const Batch& batch) {
    Time earliest = Time::max();
    for (std::size_t i = 0; i < batch.type().table_count; ++i) {
        for (const AnyColumn column : batch.table(i).columns()) {
            const Values<Time> times = column.as<Time>();
            if (!times || column.is_attribute()) continue;
            for (const std::uint32_t row : batch.table(i).rows()) {
                earliest = std::min(earliest, times[row]);
            }
        }
    }
    return earliest;
}

class SampleSource final {
public:
    struct Options {
        std::string data_type;
        bool empty = false;
        bool live = false;

        void declare(OptionList& list) {
            list.add("data_type", data_type, "");
            list.add("empty", empty, "");
            list.add("live", live, "");
        }
    };

    static void ports(Ports& ports) { ports.output("rows", any_type, ""); }

    SampleSource(const Options& options, Context context) : options_{options}, context_{context} {
        context.set_output_type(0, options.data_type);
        if (options.live) context.declare_unbounded();
    }

    void start() {
        rows_ = generate_sample_rows(context_.output_type(), context_.wanted().needs());
    }

    bool pull() {
        if (options_.empty || part_index_ == sample_part_count) return false;
        const Batch all = rows_->view();
        const auto get_part_start = [&](std::size_t part) {
            return static_cast<std::uint32_t>(all.size() * part / sample_part_count);
        };
        context_.emit(
            BatchSlice{all, {get_part_start(part_index_), get_part_start(part_index_ + 1)}}
                .batch());
        if (++part_index_ == sample_part_count) return false;
        const Time next = find_earliest_time(BatchSlice{
            all,
            {get_part_start(part_index_),
             get_part_start(sample_part_count)}}.batch());
        if (options_.live && next != Time::max()) context_.emit(Watermark{next, next});
        return true;
    }

    void state(Archive& archive) { archive(part_index_); }

private:
    const Options& options_;
    Context context_;
    std::optional<BatchBuilder> rows_;
    std::size_t part_index_ = 0;
};

template <class T>
std::string format_cell(T value) {
    if constexpr (std::same_as<T, Time>) {
        return fmt::format("{}us", value.time_since_epoch().count());
    } else if constexpr (std::same_as<T, Symbol>) {
        return fmt::format("\"{}\"", value.text());
    } else if constexpr (std::same_as<T, Text>) {
        return fmt::format("\"{}\"", value.view());
    } else {
        return fmt::format("{}", value);
    }
}

std::string format_row(const Batch& batch, std::size_t table, std::uint32_t row) {
    std::vector<std::string> parts;
    for (const AnyColumn column : batch.table(table).columns()) {
        column.visit(row, [&](auto value) {
            parts.push_back(fmt::format("{}={}", column.name(), format_cell(value)));
        });
    }
    std::ranges::sort(parts);
    for (std::size_t child = table + 1; child < batch.type().table_count; ++child) {
        const KnockonTableSpec& spec = batch.type().tables[child];
        if (spec.parent != static_cast<std::int32_t>(table)) continue;
        for (const std::uint32_t child_row : batch.table(child).rows_of(row)) {
            parts.push_back(spec.name + format_row(batch, child, child_row));
        }
    }
    return '{' + join_strings(parts, " ") + '}';
}

class Recorder final {
public:
    static void ports(Ports& ports) { ports.input("rows", any_type, ""); }

    explicit Recorder(Context context) : context_{context} { context.want_all_columns(); }

    void process(const Batch& batch) {
        for (std::size_t table = 0; table < batch.type().table_count; ++table) {
            if (batch.type().tables[table].parent >= 0) continue;
            const std::string prefix{table > 0 ? header_prefix : ""};
            for (const std::uint32_t row : batch.table(table).rows()) {
                context_.print(prefix + format_row(batch, table, row));
            }
        }
    }

private:
    Context context_;
};

}  // namespace

Library make_probe_library() {
    static const detail::PluginDescription probes{
        "probes",
        {stage<SampleSource>("(sample)", ""), stage<Recorder>("(recorder)", ""), make_rule_probe(),
         make_distance_probe()}};
    return read_library(*probes.abi(), "check-plugin");
}

}  // namespace knockon::host
