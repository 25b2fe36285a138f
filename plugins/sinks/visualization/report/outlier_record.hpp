// The encoding of an outlier in the report's JSON data.
#pragma once

#include "report/name_dictionary.hpp"
#include "schemas/outlier_row.hpp"

namespace knockon::visualization {

/// Writes `outlier` as an array element, in the layout that the page script decodes.
void write_outlier(const schemas::OwnedOutlierRow& outlier, JsonWriter& json,
                   NameDictionary& dictionary);

}  // namespace knockon::visualization
