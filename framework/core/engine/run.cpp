#include "engine/run.hpp"

namespace knockon::host {

void Run::record_failure(Failure failure) {
    const std::lock_guard lock{failure_mutex_};
    if (!failure_) failure_ = std::move(failure);
}

void Run::throw_if_failed() {
    const std::lock_guard lock{failure_mutex_};
    if (!failure_) return;
    if (failure_->is_cancellation) throw RunCancelled{};
    if (failure_->location) throw UsageError{*failure_->location, failure_->message};
    throw std::runtime_error{failure_->message};
}

void Run::throw_if_cancelled() {
    if (!cancellation.is_cancelled() || is_streaming) return;
    // Recorded, since an exception does not propagate through the upstream plugins.
    record_failure({.is_cancellation = true});
    throw_if_failed();
}

Failure Run::take_failure() {
    const std::lock_guard lock{failure_mutex_};
    return std::exchange(failure_, std::nullopt).value_or(Failure{});
}

}  // namespace knockon::host
