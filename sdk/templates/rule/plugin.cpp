// knockon/rule.hpp lists the methods of a rule.
#include <knockon/rule.hpp>

namespace {

/// Links an outlier to one in the directly preceding segment.
class NextSegmentRule final {
public:
    struct Options {
        knockon::Duration within = std::chrono::days{3};

        void declare(knockon::OptionList& list) {
            list.add("within", within, "Maximum time between the two outliers' starts");
        }
    };

    explicit NextSegmentRule(const Options& options) : within_{options.within} {}

    knockon::Verdict judge(knockon::Outlier outlier, knockon::Node node) const {
        if (outlier.segment() == node.segment()) return knockon::Verdict::absorb;
        const bool is_successor = outlier.segment().from == node.segment().to;
        const bool is_recent = outlier.start() - node.latest().start() <= within_;
        return is_successor && is_recent ? knockon::Verdict::link : knockon::Verdict::unrelated;
    }

    /// An optional index. It must reach every node that `judge` relates.
    void keys(knockon::Outlier outlier, knockon::Keys& keys) const {
        keys.seek(outlier.segment().from);
        keys.offer(outlier.segment().to);
    }

private:
    knockon::Duration within_;
};

}  // namespace

KNOCKON_PLUGIN("@NAME@", knockon::rule<NextSegmentRule>("@NAME@", "Links consecutive segments"))
