// JSON output for the data embedded in the page.
#pragma once

#include <cmath>

#include "io/json_writer.hpp"

namespace knockon::visualization {

using io::JsonWriter;

/// Shortens the JSON text; the page displays at most three decimals.
inline std::optional<double> round_to_thousandths(std::optional<double> number) {
    return number.transform([](double value) { return std::round(value * 1e3) / 1e3; });
}

}  // namespace knockon::visualization
