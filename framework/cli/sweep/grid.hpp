// The Cartesian product of the `--vary` values.
#pragma once

#include "pipeline/overrides.hpp"

namespace knockon::host {

/// One `--vary stage.option=a,b,c`.
struct Axis {
    std::string key;
    std::vector<std::string> values;  ///< Unparsed.
    std::string flag;

    std::string get_stage_name() const { return key.substr(0, key.find('.')); }
};

/// Combinations are indexed from 0 in row-major order.
class Grid final {
public:
    static constexpr std::size_t max_combinations = 1000;

    /// `varied` holds the `--vary` arguments. Invalid ones are skipped and added to `diagnostics`.
    Grid(const std::vector<std::string>& varied, Diagnostics& diagnostics);

    const std::vector<Axis>& get_axes() const { return axes_; }
    std::size_t size() const { return size_; }

    /// Returns the index of the value of `axis` in `combination`.
    std::size_t get_value_index(std::size_t combination, std::size_t axis) const;

    /// Returns that value for display, without TOML quotes.
    std::string get_label(std::size_t combination, std::size_t axis) const;

    std::vector<Override> make_overrides(std::size_t combination) const;

    /// Returns "--set a.x=1 --set b.y=2", quoted for a shell.
    std::string format_flags(std::size_t combination) const;

private:
    void add(const std::string& varied, Diagnostics& diagnostics);

    std::vector<Axis> axes_;
    std::size_t size_ = 1;
};

}  // namespace knockon::host
