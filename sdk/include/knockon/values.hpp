// The value types of columns.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <knockon/host.hpp>
#include <string>
#include <string_view>
#include <type_traits>

namespace knockon {

using Duration = std::chrono::microseconds;
using Time = std::chrono::sys_time<Duration>;
using Seconds = std::chrono::duration<double>;

/// An interned string, for recurring names such as activities and resources. Equality compares ids.
/// Symbols are unordered, because ids differ between runs: sort by `text()`.
class Symbol final {
public:
    /// The absent symbol.
    constexpr Symbol() = default;

    explicit Symbol(std::string_view text) : id_{detail::host->intern(detail::to_abi(text))} {
        if (id_ == 0) throw std::bad_alloc{};
    }

    static constexpr Symbol from_id(KnockonSymbol id) {
        Symbol symbol;
        symbol.id_ = id;
        return symbol;
    }

    /// A dense id, usable as a vector index.
    constexpr KnockonSymbol id() const { return id_; }
    std::string_view text() const { return detail::from_abi(detail::host->symbol_text(id_)); }
    constexpr explicit operator bool() const { return id_ != 0; }
    friend constexpr bool operator==(Symbol, Symbol) = default;

private:
    KnockonSymbol id_ = 0;
};

/// Borrowed UTF-8: a `std::string_view` whose layout is the same under every compiler.
class Text final {
public:
    constexpr Text() = default;
    constexpr Text(std::string_view text) : text_{text.data(), text.size()} {}

    constexpr std::string_view view() const { return {text_.data, text_.size}; }
    constexpr operator std::string_view() const { return view(); }
    friend constexpr bool operator==(Text a, Text b) { return a.view() == b.view(); }
    friend constexpr auto operator<=>(Text a, Text b) { return a.view() <=> b.view(); }

private:
    KnockonText text_{};
};

enum class Type : std::uint32_t {
    any = 0,
    integer = KNOCKON_INTEGER,
    number = KNOCKON_NUMBER,
    time = KNOCKON_TIME,
    symbol = KNOCKON_SYMBOL,
    text = KNOCKON_TEXT,
    boolean = KNOCKON_BOOLEAN,
};

template <class T>
inline constexpr Type type_of = [] {
    if constexpr (std::is_same_v<T, std::int64_t>) return Type::integer;
    if constexpr (std::is_same_v<T, double>) return Type::number;
    if constexpr (std::is_same_v<T, Time>) return Type::time;
    if constexpr (std::is_same_v<T, Symbol>) return Type::symbol;
    if constexpr (std::is_same_v<T, Text>) return Type::text;
    if constexpr (std::is_same_v<T, bool>) return Type::boolean;
    return Type::any;
}();

/// One of std::int64_t, double, Time, Symbol, Text and bool.
template <class T>
concept ColumnValue = type_of<T> != Type::any;

/// Calls `function` with a zero of the C++ type that corresponds to `type`.
template <class Function>
decltype(auto) with_type(Type type, Function&& function) {
    switch (type) {
        case Type::integer: return function(std::int64_t{});
        case Type::number: return function(double{});
        case Type::time: return function(Time{});
        case Type::symbol: return function(Symbol{});
        case Type::text: return function(Text{});
        case Type::boolean: return function(bool{});
        default: throw std::invalid_argument{"a column has an unknown type"};
    }
}

inline std::size_t width_of(Type type) {
    return with_type(type, [](auto zero) { return sizeof(zero); });
}

inline std::string_view name_of(Type type) {
    constexpr const char* names[] = {"any",    "integer", "number", "time",
                                     "symbol", "text",    "boolean"};
    return type <= Type::boolean ? names[static_cast<std::size_t>(type)] : "unknown";
}

}  // namespace knockon

template <>
struct std::hash<knockon::Symbol> {
    std::size_t operator()(knockon::Symbol symbol) const noexcept { return symbol.id(); }
};
