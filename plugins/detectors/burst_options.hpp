#pragma once

#include <knockon/detector.hpp>

namespace knockon::detectors {

/// The options of `statistics::BurstTest`, which both burst detectors use.
struct BurstOptions {
    double false_alarms = 0.01;

    /// `help` must be a string literal that names the period to which `false_alarms` applies.
    void declare_false_alarms(OptionList& list, const char* help) {
        list.add("false_alarms", false_alarms, help).above(0);
    }
};

}  // namespace knockon::detectors
