// The outputs of a compliance run, in comparable form.
#pragma once

#include <map>
#include <string>

namespace knockon::host {

/// Maps a display name to an output port's rows, one per line, or to a written file's content.
/// Names of output ports start with "output".
using RecordedOutputs = std::map<std::string, std::string>;

/// Returns an empty string if `expected` equals `actual`.
std::string describe_first_difference(RecordedOutputs expected, RecordedOutputs actual);

/// Joins the outputs of an interrupted run and its resumption. Rows must not repeat, but a stage
/// may emit a header again or rewrite a file.
RecordedOutputs concatenate_outputs(RecordedOutputs before, const RecordedOutputs& after,
                                    const RecordedOutputs& expected);

}  // namespace knockon::host
