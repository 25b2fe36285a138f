// A process tree as a sound workflow net.
#pragma once

#include <optional>

#include "model/process_tree.hpp"

namespace knockon::discovery {

struct PetriNet {
    using Place = std::size_t;

    struct Transition {
        std::optional<std::string> label;  ///< Absent for a silent one.
        std::vector<Place> inputs;
        std::vector<Place> outputs;
    };

    /// A run begins with one token in the source and ends with one in the sink.
    static constexpr Place source = 0;
    static constexpr Place sink = 1;

    std::size_t place_count = 2;
    std::vector<Transition> transitions;
};

PetriNet to_petri_net(const ProcessTree& tree);

}  // namespace knockon::discovery
