// Writes the output `differences`: the outliers that are in some inputs but not in all.
#pragma once

#include "outlier_join.hpp"

namespace knockon::evaluation {

class DifferenceWriter final {
public:
    /// `sides` are indices into the stage's inputs. Emits the table header.
    DifferenceWriter(Context context, std::size_t output, std::span<const std::size_t> sides);

    void add(const schemas::OutlierRow& outlier, OutlierJoin::Groups groups);
    void finish() { context_.emit(rows_, output_); }

private:
    Context context_;
    std::size_t output_;
    std::span<const std::size_t> sides_;
    BatchBuilder rows_{types::table()};
};

}  // namespace knockon::evaluation
