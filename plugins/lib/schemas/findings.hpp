#pragma once

#include <knockon/schema.hpp>

namespace knockon::schemas {

/// The findings of a run, in descending order of excess. Durations are in seconds, of working time
/// if there is a calendar.
///
/// `kind` is "pattern" (recurring), "incident" (one large cascade) or "jam" (a single segment).
/// `pattern` is a pattern's id. `members` are the ids of its cascades; an incident or jam has one,
/// which is `standalone` if it came from the builder's output of that name. `origin`, `source`,
/// `target` and `node` are zero-based indices into the finding's nodes. `expected` and `lift` come
/// from the chance test. `suspects` are the values over-represented among a node's outliers.
///
/// With root causes, a finding also has `cause`, a JSON object with `kind` and `activity`;
/// `disruptions`, a JSON array of ids; and `ongoing`. Its nodes have a `mechanism`, and `kind` can
/// also be "closure", "batch" or "change". An ongoing outage comes first.
inline const DataType& get_findings_type() {
    static const DataType type{
        "findings",
        1,
        "Patterns, incidents and jams, ranked by the delay that they caused",
        {{"findings",
          {{"rank", Type::integer},
           {"kind", Type::text},
           {"title", Type::text},
           {"text", Type::text},
           {"pattern", Type::integer, may_be_absent},
           {"occurrences", Type::integer},
           {"cases", Type::integer},
           {"excess", Type::number},
           {"start", Type::time},
           {"end", Type::time},
           {"origin", Type::integer},
           {"expected", Type::number, may_be_absent},
           {"lift", Type::number, may_be_absent},
           {"p_value", Type::number, may_be_absent}}},
         {"nodes",
          {{"from", Type::symbol},
           {"to", Type::symbol},
           {"outliers", Type::integer},
           {"cases", Type::integer},
           {"excess", Type::number},
           {"start", Type::time},
           {"end", Type::time},
           {"usual", Type::number}},
          "findings"},
         {"edges",
          {{"source", Type::integer},
           {"target", Type::integer},
           {"observed", Type::integer},
           {"lag", Type::number},
           {"expected", Type::number, may_be_absent},
           {"lift", Type::number, may_be_absent},
           {"p_value", Type::number, may_be_absent}},
          "findings"},
         {"suspects",
          {{"node", Type::integer},
           {"attribute", Type::text},
           {"value", Type::text},
           {"share", Type::number},
           {"usual_share", Type::number}},
          "findings"},
         {"members", {{"cascade", Type::integer}, {"standalone", Type::boolean}}, "findings"},
         {"header",
          {{"summary", Type::text},
           {"too_small", Type::boolean},
           {"working_day", Type::number, may_be_absent}},
          header_table}}};
    return type;
}

}  // namespace knockon::schemas
