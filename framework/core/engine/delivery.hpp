// Delivers batches and watermarks along the edges, either directly or from a spool.
#pragma once

#include "engine/run.hpp"

namespace knockon::host {

/// Deliver a stage's output to its readers.
void emit_batch(Output& output, const KnockonBatch* batch);
void emit_watermark(Stage& stage, KnockonWatermark watermark);

/// Runs the remaining observation passes and delivers the spooled input. All inputs must have
/// ended.
void replay_inputs(Stage& stage);

/// Frees the spools of a finished stage's inputs that no other stage still has to replay.
void release_consumed_spools(const Stage& stage);

}  // namespace knockon::host
