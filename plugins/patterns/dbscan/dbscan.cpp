#include <fmt/core.h>

#include <knockon/stage.hpp>

#include "dbscan/union_graph.hpp"

namespace knockon::patterns {
namespace {

class Dbscan final {
public:
    struct Options {
        double eps = 0.4;
        std::optional<double> min_points;
        Distance distance{"mcs"};
        std::uint32_t window = 1000;
        Duration period = std::chrono::days{7};

        void declare(OptionList& list) {
            list.add("eps", eps, "The maximum distance between neighbouring cascades").at_least(0);
            list.add("min_points", min_points,
                     "The weight (outliers per node) that a core point's neighbours must reach; "
                     "auto is the 75% quantile of the weights, and at least 4")
                .above(0)
                .or_word("auto");
            list.add("distance", distance, "Measures the distance between two cascades");
            list.add("window", window, "On a stream: the number of most recent cascades to cluster")
                .at_least(1);
            list.add("period", period,
                     "On a stream: event time between clusterings; one is made only if a cascade "
                     "has closed since the last")
                .above(0);
        }
    };

    enum Output { patterns_output, noise_output };

    static void ports(Ports& ports) {
        ports.input("cascades", types::cascades(), "The cascades to cluster");
        ports.output("patterns", types::patterns(), "The union of each cluster's graphs");
        ports.output("noise", types::cascades(), "The cascades in no cluster");
    }

    Dbscan(const Options& options, Context context) : options_{options}, context_{context} {}

    /// Requests the attributes that consumers of `noise` need.
    void plan() {
        if (context_.is_live() && context_.connected(noise_output)) {
            throw OptionError{"window",
                              "on a stream, a cascade may join a pattern later, so there is no "
                              "`noise` to read; read the builder's cascades instead"};
        }
        const Wanted requested = context_.wanted(noise_output);
        for (const KnockonNeed& need : requested.needs()) context_.need(need);
    }

    void start() {
        if (context_.connected(noise_output)) input_ = context_.create_spool();
    }

    void process(const Batch& batch) {
        const graph::GraphRows rows{batch};
        const auto starts = rows.graphs.optional<Time>("start");
        for (const std::uint32_t row : rows.get_rows()) {
            WeightedCascade cascade{rows.read_graph(row), starts[row], {}};
            for (const std::uint32_t node : rows.nodes.rows_of(row)) {
                cascade.outlier_counts.push_back(rows.outliers[node]);
            }
            cascades_.push_back(std::move(cascade));
        }
        has_new_cascades_ |= batch.size() > 0;
        if (input_) input_->append(batch);
    }

    void watermark(Watermark mark) {
        if (has_new_cascades_ && mark.now >= period_end_) cluster_window();
        const Duration period_offset = mark.now.time_since_epoch() % options_.period;
        period_end_ =
            mark.now - period_offset + (period_offset < Duration{} ? Duration{} : options_.period);
        context_.emit(mark);
    }

    void finish() {
        if (context_.is_live()) {
            if (has_new_cascades_) cluster_window();
            return;
        }
        const Clusters clusters = sort_and_cluster(cascades_);
        emit_patterns(clusters, cascades_);
        emit_noise(clusters);
    }

    void state(Archive& archive) {
        archive(cascades_, has_new_cascades_, period_end_, round_count_);
    }

private:
    using Clusters = std::vector<std::vector<std::size_t>>;

    void cluster_window() {
        has_new_cascades_ = false;
        ++round_count_;
        const std::size_t retained_count = std::min<std::size_t>(cascades_.size(), options_.window);
        cascades_.erase(cascades_.begin(),
                        cascades_.end() - static_cast<std::ptrdiff_t>(retained_count));
        std::vector<WeightedCascade> window = cascades_;
        const Clusters clusters = sort_and_cluster(window);
        emit_patterns(clusters, window);
    }

    /// Sorts `cascades` by start and id; the result indexes that order.
    Clusters sort_and_cluster(std::vector<WeightedCascade>& cascades) const {
        std::ranges::stable_sort(cascades, {}, [](const WeightedCascade& cascade) {
            return std::pair{cascade.start, cascade.id};
        });
        const double min_points =
            options_.min_points.value_or(compute_default_min_points(cascades));
        if (!options_.min_points && !context_.is_live()) {
            context_.note(fmt::format("min_points: {:.3g}", min_points));
        }
        return find_clusters(cascades, options_.distance, options_.eps, min_points);
    }

    void emit_patterns(const Clusters& clusters, std::span<const WeightedCascade> cascades) {
        BatchBuilder out{types::patterns()};
        double total_node_count = 0;
        for (std::int64_t id = 0; const auto& members : clusters) {
            UnionGraph pattern;
            for (const std::size_t member : members) pattern.add_cascade(cascades[member]);
            total_node_count += pattern.get_node_count();
            pattern.write_to(++id, out);
            if (round_count_ > 0)
                TableBuilder::Row{out.root(), out.size() - 1}.set("round", round_count_);
            context_.emit_if_full(out);
        }
        context_.emit(out);
        context_.metric("patterns", clusters.size());
        context_.metric("mean_nodes", clusters.empty() ? 0 : total_node_count / clusters.size());
    }

    void emit_noise(const Clusters& clusters) {
        std::vector<std::int64_t> clustered;
        for (const auto& members : clusters) {
            for (const std::size_t member : members) clustered.push_back(cascades_[member].id);
        }
        context_.count("cascades in no pattern", std::ssize(cascades_) - std::ssize(clustered));
        if (!input_) return;

        std::ranges::sort(clustered);
        BatchBuilder out{types::cascades()};
        input_->for_each([&](const Batch& batch) {
            const auto ids = batch.root().column<std::int64_t>("id");
            std::vector<std::uint32_t> rows = row_list(batch.root().rows());
            std::erase_if(
                rows, [&](auto row) { return std::ranges::binary_search(clustered, ids[row]); });
            out.append_headers(batch);
            out.append(batch, rows, TextIs::borrowed);
            context_.emit(out, noise_output);
        });
    }

    const Options& options_;
    Context context_;
    std::vector<WeightedCascade> cascades_;
    std::optional<Spool> input_;

    // For an unbounded input.
    bool has_new_cascades_ = false;
    Time period_end_ = Time::max();
    std::int64_t round_count_ = 0;
};

}  // namespace

Component make_dbscan() {
    return stage<Dbscan>("dbscan", "Clusters similar cascades into patterns");
}

}  // namespace knockon::patterns
