// Options and helpers shared by `all_of` and `any_of`.
#pragma once

#include <knockon/rule.hpp>

namespace knockon::rules {

struct CombinationOptions {
    std::vector<Rule> rules{Rule{"shared_activity"}, Rule{"shared_resource"}};

    void declare(OptionList& list) { list.add("rules", rules, "The rules to combine"); }
};

inline std::span<const Rule> get_validated_rules(const CombinationOptions& options) {
    if (options.rules.empty()) throw OptionError{"rules", "it must list at least one rule"};
    return options.rules;
}

/// Mixes `index` into `key`, so that equal keys of different rules do not match.
inline std::uint64_t make_scoped_key(std::size_t index, std::uint64_t key) {
    return key * 0x9E3779B97F4A7C15 + index;
}

}  // namespace knockon::rules
