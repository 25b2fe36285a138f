#include "alert.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace knockon::alerts {
namespace {

constexpr const char* kind_names[] = {"close",    "open",         "grow",     "overdue", "outage",
                                      "slowdown", "demand_surge", "recovery", "silence"};

std::string compute_id(const Alert& alert) {
    std::string hash_input = fmt::format(
        "{} {} {} {:s}\n{}", std::to_underlying(alert.kind), alert.time.time_since_epoch().count(),
        alert.start.time_since_epoch().count(), alert.case_id, alert.activity.text());
    for (const auto& [segment, outliers] : alert.nodes) {
        hash_input += fmt::format("\n{}\n{}\n{}", segment.from.text(), segment.to.text(), outliers);
    }
    return fmt::format("{:016x}", XXH3_64bits(hash_input.data(), hash_input.size()));
}

}  // namespace

const DataType& get_alerts_type() {
    static const DataType type{
        "alerts",
        1,
        "Alerts on provisional cascades, activities, cases and the stream",
        {{"alerts",
          {{"id", Type::text},
           {"kind", Type::text},
           {"time", Type::time},
           {"text", Type::text},
           {"start", Type::time},
           {"incident", Type::integer, may_be_absent},
           {"outliers", Type::integer, may_be_absent},
           {"case", Type::text, may_be_absent},
           {"activity", Type::symbol, may_be_absent},
           {"overdue_this_week", Type::integer, may_be_absent}}},
         {"nodes",
          {{"from", Type::symbol}, {"to", Type::symbol}, {"outliers", Type::integer}},
          "alerts"}}};
    return type;
}

std::int64_t Alert::count_outliers() const {
    std::int64_t total = 0;
    for (const auto& node : nodes) total += node.second;
    return total;
}

void Alert::write_to(BatchBuilder& out) const {
    const auto row = out.root().add_row();
    row.set("id", compute_id(*this)).set("kind", kind_names[std::to_underlying(kind)]);
    row.set("time", time).set("text", text).set("start", start);
    if (kind == Kind::overdue) row.set("case", case_id).set("overdue_this_week", overdue_this_week);
    if (activity) row.set("activity", activity);
    if (!is_about_cascade()) return;
    row.set("incident", cascade_id).set("outliers", count_outliers());
    for (const auto& [segment, count] : nodes) {
        const auto node = out.table("nodes").add_row();
        node.set("from", segment.from).set("to", segment.to).set("outliers", count);
    }
}

void Alert::state(Archive& archive) {
    archive(kind, time, text, start, case_id, cascade_id, nodes, activity, overdue_this_week);
}

}  // namespace knockon::alerts
