// Petri nets in PNML, with the silent transitions and final marking that ProM and pm4py read.
#pragma once

#include "model/petri_net.hpp"

namespace knockon::discovery {

std::string to_pnml(const PetriNet& net);

}  // namespace knockon::discovery
