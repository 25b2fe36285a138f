// The report's page: the files of ../page, with one run's data in them.
#pragma once

#include <string>
#include <string_view>

namespace knockon::visualization {

class ReportInputs;

/// The build makes this from the files; see page/embed.cmake.
extern const std::string_view page_template;

/// page/types.d.ts describes the data.
std::string render_page(ReportInputs& inputs, std::string_view title);

}  // namespace knockon::visualization
