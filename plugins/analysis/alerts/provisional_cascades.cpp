#include "provisional_cascades.hpp"

#include <fmt/format.h>

#include <ranges>

#include "text/number_text.hpp"

namespace knockon::alerts {
namespace {

/// For example, "12 slow waits in A → B, B → C and 2 more steps".
std::string format_extent(const Alert& alert) {
    constexpr std::size_t max_listed_segments = 3;
    std::vector<std::string> segment_names;
    for (const auto& [segment, count] : alert.nodes | std::views::take(max_listed_segments)) {
        segment_names.push_back(fmt::format("{} → {}", segment.from.text(), segment.to.text()));
    }
    const std::int64_t unlisted_count = std::ssize(alert.nodes) - std::ssize(segment_names);
    return fmt::format(
        "{} in {}{}", text::format_count(alert.count_outliers(), "slow wait"),
        fmt::join(segment_names, ", "),
        unlisted_count > 0 ? " and " + text::format_count(unlisted_count, "more step") : "");
}

Alert make_alert(std::int64_t cascade_id, Outlier first, Time time) {
    return {.time = time,
            .start = first.start(),
            .case_id = std::string{first.case_id()},
            .cascade_id = cascade_id};
}

}  // namespace

ProvisionalCascades::ProvisionalCascades(const Options& options,
                                         std::span<const KnockonNeed> rule_columns,
                                         std::vector<Alert>& alerts)
    : options_{options},
      alerts_{alerts},
      store_{rule_columns},
      cascades_{{.rule = options.rule,
                 .activity_threshold = options.activity_threshold,
                 .limits = {.max_outliers = cascade::default_stream_limits.max_outliers}},
                std::bind_front(&ProvisionalCascades::emit_close_alert, this)} {}

void ProvisionalCascades::advance_to(Time now) {
    while (reorder_buffer_.get_next_time() < now) add_next_outliers();
    cascades_.advance_to(now - Duration{1});
}

void ProvisionalCascades::finish(Time end) {
    while (reorder_buffer_.get_next_time() < Time::max()) {
        end = std::max(end, reorder_buffer_.get_next_time());
        add_next_outliers();
    }
    cascades_.advance_to(end);
    input_end_time_ = end;
    cascades_.advance_to(Time::max());
}

void ProvisionalCascades::add_next_outliers() {
    const Time time = reorder_buffer_.get_next_time();
    std::map<std::int64_t, const cascade::Cascade*> changed;
    while (reorder_buffer_.get_next_time() == time) {
        const auto* cascade = cascades_.add_outlier(reorder_buffer_.pop_next(), time).cascade;
        changed[cascade->id] = cascade;
    }
    for (const auto& [id, cascade] : changed) emit_growth_alert(*cascade, time);
}

void ProvisionalCascades::emit_growth_alert(const cascade::Cascade& cascade, Time time) {
    LastAlertState current{cascade.nodes.size()};
    for (const auto& [segment, node] : cascade.nodes)
        current.outlier_count += std::ssize(node->members);
    LastAlertState& last_alert = last_alerts_[cascade.id];
    const bool has_new_nodes = current.node_count > last_alert.node_count;
    if (!has_new_nodes &&
        current.outlier_count < options_.growth * static_cast<double>(last_alert.outlier_count))
        return;

    const auto nodes = cascade.get_ordered_nodes();
    Alert alert = make_alert(cascade.id, nodes.front()->members.front(), time);
    for (const auto* node : nodes)
        alert.nodes.emplace_back(node->get_segment(), node->members.size());
    alert.kind = last_alert.node_count == 0 ? Alert::Kind::open : Alert::Kind::grow;
    const char* status = last_alert.node_count == 0 ? "has begun"
                         : has_new_nodes            ? "is spreading"
                                                    : "is growing";
    alert.text = fmt::format("Incident {} {}: {}", cascade.id, status, format_extent(alert));
    alerts_.push_back(std::move(alert));
    last_alert = current;
}

void ProvisionalCascades::emit_close_alert(const cascade::ClosedCascade& cascade, Time time) {
    Alert alert = make_alert(cascade.id, cascade.members.front(), input_end_time_.value_or(time));
    alert.kind = Alert::Kind::close;
    for (std::size_t first = 0; const std::uint32_t size : cascade.node_sizes) {
        alert.nodes.emplace_back(Outlier{cascade.members[first]}.segment(), size);
        first += size;
    }
    const char* status = cascade.has_reached_limit ? "has reached the size limit"
                         : input_end_time_         ? "was still open when the input ended"
                                                   : "is over";
    alert.text = fmt::format("Incident {} {}: {}", cascade.id, status, format_extent(alert));
    alerts_.push_back(std::move(alert));
    last_alerts_.erase(cascade.id);
}

void ProvisionalCascades::state(Archive& archive) {
    reorder_buffer_.transfer_arrival_count(archive);
    archive(last_alerts_);
    reorder_buffer_.transfer_outliers(archive);
    cascades_.transfer_state(archive, store_);
}

}  // namespace knockon::alerts
