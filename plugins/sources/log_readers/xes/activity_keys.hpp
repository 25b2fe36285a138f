// Selects the attributes that form an event's activity.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "xes/header.hpp"

namespace knockon::log_readers::xes {

using KeySet = std::set<std::string, std::less<>>;

/// `option` is a key, a classifier name, or empty. If empty, selects concept:name, or else the
/// activity classifier. `sample` has the keys of the first events. The result is empty if there is
/// no match or more than one.
std::vector<std::string> select_activity_keys(std::string_view option, const KeySet& sample,
                                              const Header& header);

}  // namespace knockon::log_readers::xes
