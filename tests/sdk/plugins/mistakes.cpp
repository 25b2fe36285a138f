// Does not compile: each class has one typical mistake.
#include <knockon/detector.hpp>
#include <knockon/distance.hpp>
#include <knockon/rule.hpp>

struct GoodJudge {
    knockon::Verdict judge(knockon::Outlier, knockon::Node) const;
};

struct GoodPorts {
    static void ports(knockon::Ports&);
};

struct JudgeNotConst {
    knockon::Verdict judge(knockon::Outlier, knockon::Node);
};

struct NoDeclare : GoodJudge {
    struct Options {};
    explicit NoDeclare(const Options&);
};

struct NoConstructor : GoodJudge {
    struct Options {
        void declare(knockon::OptionList&);
    };
};

struct FloatOption : GoodJudge {
    struct Options {
        float share = 0;
        void declare(knockon::OptionList& list) { list.add("share", share, ""); }
    };
    explicit FloatOption(const Options&);
};

struct ScoreIsBool {
    bool score(const knockon::Wait&);
};

struct StateWithVersion {
    std::optional<knockon::Anomaly> score(const knockon::Wait&);
    void state(const knockon::Archive&, int version);
};

struct BetweenOne {
    double between(knockon::Graph) const;
};

struct NoPorts {
    void process(const knockon::Batch&);
};

struct MutableBatch : GoodPorts {
    void process(knockon::Batch&);
};

struct FinishWithContext : GoodPorts {
    void process(const knockon::Batch&);
    void finish(knockon::Context);
};

KNOCKON_PLUGIN("mistakes", knockon::rule<JudgeNotConst>("", ""), knockon::rule<NoDeclare>("", ""),
               knockon::rule<NoConstructor>("", ""), knockon::rule<FloatOption>("", ""),
               knockon::detector<ScoreIsBool>("", ""), knockon::detector<StateWithVersion>("", ""),
               knockon::distance<BetweenOne>("", ""), knockon::stage<NoPorts>("", ""),
               knockon::stage<MutableBatch>("", ""), knockon::stage<FinishWithContext>("", ""))
