#include <knockon/rule.hpp>

namespace knockon::rules {
namespace {

class Downstream final {
public:
    Verdict judge(Outlier outlier, Node node) const {
        if (outlier.segment() == node.segment()) return Verdict::absorb;
        return outlier.segment().from == node.segment().to ? Verdict::link : Verdict::unrelated;
    }

    void keys(Outlier outlier, Keys& keys) const {
        keys.seek(outlier.segment().from);
        keys.offer(outlier.segment().to);
    }
};

}  // namespace

Component make_downstream() {
    return rule<Downstream>("downstream",
                            "Links an outlier to one that ends at the activity where it starts");
}

}  // namespace knockon::rules
