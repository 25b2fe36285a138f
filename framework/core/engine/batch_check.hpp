#pragma once

#include <knockon/abi.h>

namespace knockon::host {

/// Throws std::runtime_error unless `batch` is a valid batch of `type`, so that a producer's bug
/// does not crash a consumer.
void check_batch(const KnockonBatch* batch, const KnockonType& type);

}  // namespace knockon::host
