// The process-wide table of interned strings. Thread-safe.
#pragma once

#include <knockon/abi.h>

namespace knockon::host {

KnockonSymbol intern(KnockonText text) noexcept;

/// Returns empty text for 0 and for an invalid id.
KnockonText get_symbol_text(KnockonSymbol symbol) noexcept;

/// Returns the exclusive upper bound of the symbol ids.
KnockonSymbol get_symbol_limit() noexcept;

}  // namespace knockon::host
