// Converts Arrow's error values to exceptions.
#pragma once

#include <arrow/result.h>

#include <stdexcept>

namespace knockon::arrow {

inline void check_status(const ::arrow::Status& status) {
    if (status.IsOutOfMemory()) throw std::bad_alloc{};
    if (!status.ok()) throw std::runtime_error{status.message()};
}

template <class Value>
Value unwrap_result(::arrow::Result<Value> result) {
    check_status(result.status());
    return std::move(result).ValueUnsafe();
}

}  // namespace knockon::arrow
