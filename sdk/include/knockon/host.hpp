// The host function table, and the exception guard at the ABI boundary.
#pragma once

#include <knockon/abi.h>

#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

namespace knockon {

/// Thrown for an invalid option value. The message includes the option's source location.
class OptionError final : public std::runtime_error {
public:
    /// `option` is a string literal.
    OptionError(const char* option, const std::string& message)
        : std::runtime_error{message}, option_{option} {}

    const char* option() const noexcept { return option_; }

private:
    const char* option_;
};

/// Unwinds a component after a failure that the host has already recorded. Do not catch it.
struct Aborted final {};

namespace detail {

/// Set when the library is loaded.
inline const KnockonHost* host = nullptr;

inline KnockonText to_abi(std::string_view text) {
    return {text.data(), text.size()};
}
inline std::string_view from_abi(KnockonText text) {
    return {text.data, text.size};
}

inline void check(KnockonStatus status) {
    if (status != KNOCKON_OK) throw Aborted{};
}

/// Reports the current exception to the host.
inline void report_exception(KnockonContext* context) noexcept {
    try {
        throw;
    } catch (const Aborted&) {
        return;
    } catch (const OptionError& error) {
        host->fail(context, error.option(), to_abi(error.what()));
    } catch (const std::bad_alloc&) {
        host->fail(context, nullptr, to_abi("out of memory"));
    } catch (const std::exception& error) {
        host->fail(context, nullptr, to_abi(error.what()));
    } catch (...) {
        host->fail(context, nullptr, to_abi("it threw an exception that is not a std::exception"));
    }
}

/// Every call across the boundary, in either direction, runs inside this.
template <class Function>
KnockonStatus guard(KnockonContext* context, Function&& function) noexcept {
    try {
        function();
        return KNOCKON_OK;
    } catch (...) {
        report_exception(context);
        return KNOCKON_FAILED;
    }
}

}  // namespace detail
}  // namespace knockon
