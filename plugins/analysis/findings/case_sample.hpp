#pragma once

#include <functional>
#include <knockon/context.hpp>
#include <knockon/log.hpp>

#include "cascade/member_outlier.hpp"

namespace knockon::findings {

/// A sample of a log's cases with all attributes, of about 400,000 events. It is selected by the
/// hash of the case id, and so does not depend on the order of the log.
class CaseSample final {
public:
    explicit CaseSample(Context context) : spool_{context.create_spool()} {}

    /// Takes a batch of `types::log()`.
    void add(const Batch& batch);

    bool contains(cascade::CaseKey key) const;
    /// The batches also hold cases that have since left the sample.
    void for_each_batch(const std::function<void(const Traces&)>& visit);

private:
    Spool spool_;
    BatchBuilder selected_{types::log()};
    std::int64_t event_count_ = 0;
};

}  // namespace knockon::findings
