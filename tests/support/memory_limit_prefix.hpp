#pragma once

#include <string_view>

namespace knockon::test {

/// A shell prefix that limits memory. Empty under sanitizers, which reserve terabytes.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr std::string_view memory_limit_prefix;
#else
inline constexpr std::string_view memory_limit_prefix = "ulimit -d 400000;";
#endif

}  // namespace knockon::test
