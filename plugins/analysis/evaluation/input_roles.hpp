// Assigns a role to each input of a comparison.
#pragma once

#include <knockon/context.hpp>

namespace knockon::evaluation {

/// Indices into the stage's inputs.
struct InputRoles {
    /// Throws unless at least two inputs remain to be compared, all of one type.
    InputRoles(std::span<const Input> inputs, const std::optional<std::string>& truth_name);

    std::vector<std::size_t> sides;
    std::optional<std::size_t> truth;
    /// The outliers on which graphs are tested against chance.
    std::optional<std::size_t> reference;
};

/// Returns, for each of `sides`, the upstream options that are not common to all of them.
/// `pipeline` is the host's TOML, which has one option on each line.
std::vector<std::string> find_distinct_settings(std::string_view pipeline,
                                                std::span<const std::string> sides);

}  // namespace knockon::evaluation
