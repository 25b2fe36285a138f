#pragma once

#include <algorithm>
#include <knockon/rule.hpp>

namespace knockon::rules {

/// Links `outlier` to `node` if any member satisfies `is_match`. The latest are tested first.
template <class Predicate>
Verdict judge_by_members(Outlier outlier, Node node, Predicate is_match) {
    if (outlier.segment() == node.segment()) return Verdict::absorb;
    const auto members = node.outliers();
    const bool linked = std::any_of(members.rbegin(), members.rend(), is_match);
    return linked ? Verdict::link : Verdict::unrelated;
}

/// Links outliers that have the same value in a column.
class SharedValue {
public:
    SharedValue(const std::string& column, Columns& columns)
        : column_{columns.require<Symbol>(column)} {}

    Verdict judge(Outlier outlier, Node node) const {
        const Cell<Symbol> value = outlier[column_];
        return judge_by_members(outlier, node,
                                [&](Outlier member) { return member[column_] == value; });
    }

    void keys(Outlier outlier, Keys& keys) const {
        if (const Cell<Symbol> value = outlier[column_]) keys.share(*value);
    }

private:
    Column<Symbol> column_;
};

}  // namespace knockon::rules
