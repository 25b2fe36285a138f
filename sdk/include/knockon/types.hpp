// The data types of the built-in stages. Durations are in seconds.
#pragma once

#include <knockon/schema.hpp>

namespace knockon::types {

/// Cases in order of first appearance, each once, with its events sorted by time.
///
/// A trace's attributes are columns called `case:NAME`. An event's keep their names, but the one
/// that identifies the resource is the symbol `resource`. An attribute whose name the type itself
/// uses is called `event:NAME`. `bridged` marks an event that follows one that a filter removed.
/// The header has the log's attributes as the columns of one row.
inline const DataType& log() {
    static const DataType type{"log",
                               1,
                               "Cases with their events",
                               {{"traces", {{"case", Type::text}}},
                                {"events",
                                 {{"activity", Type::symbol},
                                  {"time", Type::time, may_be_absent},
                                  {"start_time", Type::time, may_be_absent},
                                  {"lifecycle", Type::symbol, may_be_absent},
                                  {"bridged", Type::boolean, may_be_absent}},
                                 "traces"},
                                {"header", {}, header_table}},
                               Attributes::carried};
    return type;
}

/// The columns of a log in one table, with cases interleaved, in order of time.
inline const DataType& events() {
    static const DataType type{"events",
                               1,
                               "Single events, not grouped by case",
                               {{"events",
                                 {{"case", Type::text},
                                  {"activity", Type::symbol},
                                  {"time", Type::time},
                                  {"start_time", Type::time, may_be_absent},
                                  {"lifecycle", Type::symbol, may_be_absent},
                                  {"bridged", Type::boolean, may_be_absent}}}},
                               Attributes::carried};
    return type;
}

/// Attributes are the end event's, the start event's as `from:NAME` and the case's as `case:NAME`.
inline const DataType& segments() {
    static const DataType type{"segments",
                               1,
                               "The interval between two consecutive events of a case",
                               {{"segments",
                                 {{"case", Type::text},
                                  {"from", Type::symbol},
                                  {"to", Type::symbol},
                                  {"start", Type::time},
                                  {"end", Type::time}}}},
                               Attributes::carried};
    return type;
}

/// `usual` is the segment's baseline duration, and `excess` is this duration minus `usual`. Both
/// are in working time if the detector has a calendar.
inline const DataType& outliers() {
    static const DataType type{"outliers",
                               1,
                               "Segment events that took unusually long",
                               {{"outliers",
                                 {{"case", Type::text},
                                  {"from", Type::symbol},
                                  {"to", Type::symbol},
                                  {"start", Type::time},
                                  {"end", Type::time},
                                  {"score", Type::number},
                                  {"usual", Type::number, may_be_absent},
                                  {"excess", Type::number, may_be_absent}}}},
                               Attributes::carried};
    return type;
}

/// `source` and `target` count a graph's own nodes from 0. `members` are a node's outliers, with
/// all their columns. `start` is the first one's start and `end` the latest end. The header's
/// `activity_threshold` is the one that the builder used.
inline const DataType& cascades() {
    static const DataType type{
        "cascades",
        1,
        "Graphs of correlated outliers",
        {{"cascades",
          {{"id", Type::integer},
           {"start", Type::time, may_be_absent},
           {"end", Type::time, may_be_absent}}},
         {"nodes",
          {{"from", Type::symbol}, {"to", Type::symbol}, {"outliers", Type::integer}},
          "cascades"},
         {"edges", {{"source", Type::integer}, {"target", Type::integer}}, "cascades"},
         {"members", {{"case", Type::text}, {"start", Type::time}, {"end", Type::time}}, "nodes"},
         {"header", {{"activity_threshold", Type::number, may_be_absent}}, header_table}},
        Attributes::carried};
    return type;
}

/// `cascades` counts those that have the pattern, node or edge. `members` lists their ids.
inline const DataType& patterns() {
    static const DataType type{
        "patterns",
        1,
        "Graphs that recur among cascades",
        {{"patterns", {{"id", Type::integer}, {"cascades", Type::integer, may_be_absent}}},
         {"nodes",
          {{"from", Type::symbol},
           {"to", Type::symbol},
           {"outliers", Type::integer, may_be_absent},
           {"cascades", Type::integer, may_be_absent}},
          "patterns"},
         {"edges",
          {{"source", Type::integer},
           {"target", Type::integer},
           {"cascades", Type::integer, may_be_absent}},
          "patterns"},
         {"members", {{"cascade", Type::integer}}, "patterns"}}};
    return type;
}

/// Ascending and disjoint. With no rows, all time is working time.
inline const DataType& calendar() {
    static const DataType type{"calendar",
                               1,
                               "The intervals of working time",
                               {{"stretches", {{"open", Type::time}, {"close", Type::time}}}}};
    return type;
}

/// Columns are shown in the order in which they were added.
inline const DataType& table() {
    static const DataType type{"table",
                               1,
                               "Rows of any columns",
                               {{"rows", {}}, {"header", {{"title", Type::text}}, header_table}}};
    return type;
}

/// `shape` is box (the default), circle, double_circle, diamond, or bar (small and filled).
/// `weight` runs from 0 to 1 and makes a line heavier. A label may have several lines.
inline const DataType& diagram() {
    static const DataType type{
        "diagram",
        1,
        "Labelled graphs to draw",
        {{"diagrams", {{"title", Type::text}, {"top_down", Type::boolean, may_be_absent}}},
         {"nodes",
          {{"label", Type::text},
           {"shape", Type::text, may_be_absent},
           {"weight", Type::number, may_be_absent}},
          "diagrams"},
         {"edges",
          {{"source", Type::integer},
           {"target", Type::integer},
           {"label", Type::text, may_be_absent},
           {"weight", Type::number, may_be_absent}},
          "diagrams"}}};
    return type;
}

}  // namespace knockon::types
