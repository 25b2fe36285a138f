#include <fmt/core.h>
#include <xxhash.h>
#include <knockon/stage.hpp>

#include "stream_writer.hpp"

namespace knockon::files {
namespace {

/// A row's partition depends only on its key values, not on symbol ids, so it is reproducible.
class PartitionSink final {
public:
    struct Options {
        std::string path = "part";
        std::vector<std::string> key_columns;
        std::size_t partition_count = 16;
        io::ColumnSelection columns;

        void declare(OptionList& list) {
            list.add("path", path, "The files are PATH-0.stream, PATH-1.stream and so on")
                .output_file();
            list.add("by", key_columns,
                     "Rows with equal values in these columns go to the same file")
                .required();
            list.add("parts", partition_count, "The number of files to write").between(1, 1000);
            columns.declare(list);
        }
    };

    static void ports(Ports& ports) { ports.input("rows", any_type, "Rows of any type"); }

    PartitionSink(const Options& options, Context context) : options_{options}, context_{context} {
        context.need_whole_input("use stream_sink");
        options.columns.request_columns(context);
        for (const std::string& name : options.key_columns) context.require_column(name, Type::any);
    }

    void start() {
        partitions_.reserve(options_.partition_count);
        for (std::size_t i = 0; i < options_.partition_count; ++i) {
            partitions_.push_back(
                {{context_, options_.columns}, BatchBuilder{*context_.inputs()[0].type}, {}});
            partitions_.back().stream.open(fmt::format("{}-{}.stream", options_.path, i));
        }
    }

    void process(const Batch& batch) {
        const std::vector<std::uint64_t> hashes = hash_rows(batch.root());
        for (const std::uint32_t row : batch.root().rows()) {
            partitions_[hashes[row] % partitions_.size()].rows.push_back(row);
        }
        for (Partition& partition : partitions_) {
            partition.pending_batch.append_headers(batch);
            partition.pending_batch.append(batch, partition.rows);
            partition.rows.clear();
            if (partition.pending_batch.size() >= context_.batch_rows()) partition.flush();
        }
    }

    void finish() {
        for (Partition& partition : partitions_) {
            partition.flush();
            partition.stream.close();
        }
    }

private:
    struct Partition {
        StreamWriter stream;
        BatchBuilder pending_batch;
        std::vector<std::uint32_t> rows;

        void flush() {
            stream.write(pending_batch.view());
            pending_batch.clear();
        }
    };

    template <class T>
    static std::uint64_t hash_value(T value, std::uint64_t seed) {
        if constexpr (std::is_same_v<T, Symbol>) {
            return hash_value(Text{value.text()}, seed);
        } else if constexpr (std::is_same_v<T, Text>) {
            return XXH3_64bits_withSeed(value.view().data(), value.view().size(), seed);
        } else {
            return XXH3_64bits_withSeed(&value, sizeof(value), seed);
        }
    }

    std::vector<std::uint64_t> hash_rows(Table table) const {
        std::vector<std::uint64_t> hashes(table.size());
        for (const std::string& name : options_.key_columns) {
            for (const AnyColumn column : table.columns()) {
                if (column.name() != name) continue;
                for (const std::uint32_t row : table.rows()) {
                    column.visit(row,
                                 [&](auto value) { hashes[row] = hash_value(value, hashes[row]); });
                }
            }
        }
        return hashes;
    }

    const Options& options_;
    Context context_;
    std::vector<Partition> partitions_;
};

}  // namespace

Component make_partition_sink() {
    return stage<PartitionSink>("partition_sink", "Splits rows among several streams by key")
        .framed();
}

}  // namespace knockon::files
