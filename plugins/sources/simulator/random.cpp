#include "random.hpp"

#include <cmath>
#include <numbers>

namespace knockon::simulator {

double compute_portable_log(double x) {
    int exponent = 0;
    const double mantissa = std::frexp(x, &exponent) * std::numbers::sqrt2;
    // ln m = 2 atanh((m - 1) / (m + 1)), whose series is short for m near 1.
    const double ratio = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (const double term : {1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1.}) {
        series = series * (ratio * ratio) + term;
    }
    return 2 * ratio * series + (exponent - 0.5) * std::numbers::ln2;
}

double compute_portable_exp(double x) {
    const double exponent = std::floor(x * std::numbers::log2e + 0.5);
    const double remainder = x - exponent * std::numbers::ln2;
    double series = 0;
    for (const double term : {1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720, 1. / 120,
                              1. / 24, 1. / 6, 1. / 2, 1., 1.}) {
        series = series * remainder + term;
    }
    return std::ldexp(series, static_cast<int>(exponent));
}

// Marsaglia's polar method, which gives two values at a time.
double RandomGenerator::draw_normal() {
    if (spare_normal_ != 0) return std::exchange(spare_normal_, 0);
    while (true) {
        const double x = draw_between(-1, 1);
        const double y = draw_between(-1, 1);
        const double square = x * x + y * y;
        if (square >= 1) continue;
        const double scale = std::sqrt(-2 * compute_portable_log(square) / square);
        spare_normal_ = y * scale;
        return x * scale;
    }
}

}  // namespace knockon::simulator
