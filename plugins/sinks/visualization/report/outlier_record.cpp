#include "report/outlier_record.hpp"

namespace knockon::visualization {

void write_outlier(const schemas::OwnedOutlierRow& outlier, JsonWriter& json,
                   NameDictionary& dictionary) {
    json.write_tuple(dictionary.intern_case(outlier.case_id), outlier.start,
                     outlier.end - outlier.start, round_to_thousandths(outlier.excess),
                     round_to_thousandths(outlier.baseline), round_to_thousandths(outlier.score),
                     outlier.resource);
}

}  // namespace knockon::visualization
