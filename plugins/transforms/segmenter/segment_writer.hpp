// Writes segment events to a batch, with the attributes that later stages request.
#pragma once

#include <knockon/context.hpp>

#include "segmentation.hpp"

namespace knockon::segmenter {

/// Requests from the stage's input the source column of each requested output column.
void request_attributes(const Context& context);

/// Appends a row for each of `segment_events`. Text is borrowed from `log`.
void write_segments(const Traces& log, std::span<const SegmentEvent> segment_events,
                    Segmentation& segmentation, const Wanted& requested, TableBuilder& out);

}  // namespace knockon::segmenter
