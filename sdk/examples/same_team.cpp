// A rule. In a cascade_builder: rule = { type = "same_team", column = "org:role" }
#include <knockon/rule.hpp>

namespace {

class SameTeam final {
public:
    struct Options {
        std::string column = "org:group";

        void declare(knockon::OptionList& list) {
            list.add("column", column, "The event attribute that names the team");
        }
    };

    SameTeam(const Options& options, knockon::Columns& columns)
        : team_{columns.require<knockon::Symbol>(options.column)} {}

    knockon::Verdict judge(knockon::Outlier outlier, knockon::Node node) const {
        if (outlier.segment() == node.segment()) return knockon::Verdict::absorb;
        const bool is_same_team = outlier[team_] == node.latest()[team_];
        return is_same_team ? knockon::Verdict::link : knockon::Verdict::unrelated;
    }

    void keys(knockon::Outlier outlier, knockon::Keys& keys) const {
        if (const auto team = outlier[team_]) keys.share(*team);
    }

private:
    knockon::Column<knockon::Symbol> team_;
};

}  // namespace

KNOCKON_PLUGIN("teams", knockon::rule<SameTeam>("same_team", "Links outliers of the same team"))
