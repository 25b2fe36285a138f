// The block-structured process model of a simulation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "random.hpp"

namespace knockon::simulator {

using Activity = std::uint32_t;

struct Block {
    enum class Kind { activity, sequence, choice, parallel, loop };

    Kind kind = Kind::activity;
    Activity activity = 0;
    /// A loop executes its first child, then with `repeat_probability` the others and the first
    /// again.
    std::vector<Block> children;
};

/// The probability that a loop has another iteration.
inline constexpr double repeat_probability = 0.2;

struct Process {
    Block root;
    std::vector<std::string> activities;
};

/// Parses "Order, choice(Approve, Escalate), parallel(Pack, Bill), loop(Check, Fix), Ship". Throws
/// std::invalid_argument with the character position of a syntax error.
Process parse_process(std::string_view text);

struct ProcessShape {
    std::size_t steps = 20;
    std::size_t choices = 2;
    std::size_t loops = 1;
    std::size_t parallels = 1;
};

/// Returns a sequence of `shape.steps` activities, with as many of the requested blocks as fit.
Process generate_process(const ProcessShape& shape, RandomGenerator& random);

/// A directly-follows pair, with the share of cases that traverse it.
struct DirectlyFollowsEdge {
    Activity from = 0;
    Activity to = 0;
    double share = 1;
};

/// Returns the forward edges outside parallel blocks, where no other event can interleave.
std::vector<DirectlyFollowsEdge> find_direct_edges(const Process& process);

}  // namespace knockon::simulator
