#pragma once

#include <knockon/abi.h>

namespace knockon::host {

/// Returns the host function table. The first call also sets the SDK's `detail::host` to it.
const KnockonHost& get_host_api();

}  // namespace knockon::host
