// Attribute requests of rules and detectors.
#pragma once

#include <knockon/values.hpp>
#include <optional>

namespace knockon {

/// A column handle: `outlier[column]`.
template <ColumnValue T>
struct Column {
    std::size_t index;
};

/// A row's value in a column. An absent value compares unequal to every value, even an absent one.
template <ColumnValue T>
class Cell final {
public:
    Cell(std::optional<T> value) : value_{value} {}

    explicit operator bool() const { return value_.has_value(); }
    const T& operator*() const { return *value_; }
    const T* operator->() const { return &*value_; }
    T value_or(T fallback) const { return value_.value_or(fallback); }

    friend bool operator==(const Cell& a, const Cell& b) { return a && b && *a == *b; }
    friend bool operator==(const Cell& a, const T& b) { return a && *a == b; }

private:
    std::optional<T> value_;
};

/// Requested columns are propagated to the reader automatically.
class Columns final {
public:
    explicit Columns(KnockonContext* context) : context_{context} {}

    /// A log without the column stops the run.
    template <ColumnValue T>
    Column<T> require(const std::string& name) {
        return {need(name, type_of<T>, true)};
    }

    /// In a log without the column, every value is absent.
    template <ColumnValue T>
    Column<T> want(const std::string& name) {
        return {need(name, type_of<T>, false)};
    }

private:
    std::size_t need(const std::string& name, Type type, bool required) {
        const KnockonNeed need{name.c_str(), static_cast<std::uint32_t>(type), required, nullptr};
        return detail::host->need(context_, 0, &need);
    }

    KnockonContext* context_;
};

}  // namespace knockon
