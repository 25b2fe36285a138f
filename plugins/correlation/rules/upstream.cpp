#include <knockon/rule.hpp>

namespace knockon::rules {
namespace {

class Upstream final {
public:
    Verdict judge(Outlier outlier, Node node) const {
        if (outlier.segment() == node.segment()) return Verdict::absorb;
        return outlier.segment().to == node.segment().from ? Verdict::link : Verdict::unrelated;
    }

    void keys(Outlier outlier, Keys& keys) const {
        keys.seek(outlier.segment().to);
        keys.offer(outlier.segment().from);
    }
};

}  // namespace

Component make_upstream() {
    return rule<Upstream>("upstream",
                          "Links an outlier to one that starts at the activity where it ends");
}

}  // namespace knockon::rules
