#include "model/pnml.hpp"

#include <ranges>

#include "model/xml_text.hpp"

namespace knockon::discovery {
namespace {

std::string format_name(std::string_view name) {
    return fmt::format("<name><text>{}</text></name>", escape_xml(name));
}

std::string format_place(PetriNet::Place place) {
    std::string content = format_name(place == PetriNet::source ? "source"
                                      : place == PetriNet::sink ? "sink"
                                                                : fmt::format("p{}", place));
    if (place == PetriNet::source) content += "<initialMarking><text>1</text></initialMarking>";
    return fmt::format("      <place id=\"p{}\">{}</place>\n", place, content);
}

std::string format_transition(const PetriNet::Transition& transition, std::size_t index) {
    std::string content = format_name(transition.label.value_or("tau"));
    if (!transition.label) {
        content += fmt::format(
            R"(<toolspecific tool="ProM" version="6.4" activity="$invisible$" localNodeID="{}"/>)",
            make_uuid(index));
    }
    return fmt::format("      <transition id=\"t{}\">{}</transition>\n", index, content);
}

std::string format_arcs(const PetriNet::Transition& transition, std::size_t index) {
    std::string xml;
    const auto add_arc = [&](const std::string& source, const std::string& target) {
        xml += fmt::format("      <arc id=\"{0}-{1}\" source=\"{0}\" target=\"{1}\"/>\n", source,
                           target);
    };
    const std::string id = fmt::format("t{}", index);
    for (const auto place : transition.inputs) add_arc(fmt::format("p{}", place), id);
    for (const auto place : transition.outputs) add_arc(id, fmt::format("p{}", place));
    return xml;
}

}  // namespace

std::string to_pnml(const PetriNet& net) {
    std::string page;
    std::string arcs;
    for (PetriNet::Place place = 0; place < net.place_count; ++place) page += format_place(place);
    for (const auto& [index, transition] : std::views::enumerate(net.transitions)) {
        page += format_transition(transition, index);
        arcs += format_arcs(transition, index);
    }
    return fmt::format(R"({}<pnml>
  <net id="net" type="http://www.pnml.org/version-2009/grammar/pnmlcoremodel">
    <name><text>model</text></name>
    <page id="page">
{}{}    </page>
    <finalmarkings>
      <marking><place idref="p{}"><text>1</text></place></marking>
    </finalmarkings>
  </net>
</pnml>
)",
                       xml_declaration, page, arcs, PetriNet::sink);
}

}  // namespace knockon::discovery
