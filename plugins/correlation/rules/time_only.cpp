#include <knockon/rule.hpp>

namespace knockon::rules {
namespace {

class TimeOnly final {
public:
    Verdict judge(Outlier outlier, Node node) const {
        return outlier.segment() == node.segment() ? Verdict::absorb : Verdict::link;
    }
};

}  // namespace

Component make_time_only() {
    return rule<TimeOnly>("time_only", "Links all outliers that are close in time");
}

}  // namespace knockon::rules
