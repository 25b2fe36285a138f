#include <knockon/rule.hpp>

namespace knockon::rules {
namespace {

/// PErrCas, section 4.2.
class SharedActivity final {
public:
    Verdict judge(Outlier outlier, Node node) const {
        const Segment a = outlier.segment();
        const Segment b = node.segment();
        if (a == b) return Verdict::absorb;
        const bool shared = a.from == b.from || a.from == b.to || a.to == b.from || a.to == b.to;
        return shared ? Verdict::link : Verdict::unrelated;
    }

    void keys(Outlier outlier, Keys& keys) const {
        keys.share(outlier.segment().from);
        keys.share(outlier.segment().to);
    }
};

}  // namespace

Component make_shared_activity() {
    return rule<SharedActivity>("shared_activity",
                                "Links outliers whose segments share an activity");
}

}  // namespace knockon::rules
