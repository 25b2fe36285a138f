#include <knockon/rule.hpp>

#include "shared_value.hpp"

namespace knockon::rules {
namespace {

class SharedAttribute final : public SharedValue {
public:
    struct Options {
        std::string column = "resource";

        void declare(OptionList& list) {
            list.add("column", column,
                     "An attribute of the end event, or from:NAME of the start event, or "
                     "case:NAME of the case");
        }
    };

    SharedAttribute(const Options& options, Columns& columns)
        : SharedValue{options.column, columns} {}
};

}  // namespace

Component make_shared_attribute() {
    return rule<SharedAttribute>("shared_attribute",
                                 "Links outliers with the same value of an attribute");
}

}  // namespace knockon::rules
