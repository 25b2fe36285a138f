#include "event_log/control_flow.hpp"

namespace knockon::event_log {

void ActivityIndex::add(Symbol name) {
    if (name.id() >= indices_.size()) indices_.resize(name.id() + 1, no_index);
    indices_[name.id()] = static_cast<Activity>(names_.size());
    names_.push_back(name);
}

std::vector<std::string> ActivityIndex::get_names() const {
    std::vector<std::string> texts;
    texts.reserve(names_.size());
    for (const Symbol name : names_) texts.emplace_back(name.text());
    return texts;
}

void ActivityIndex::state(Archive& archive) {
    std::vector<Symbol> names = names_;
    archive(names);
    if (!archive.restoring()) return;
    *this = {};
    for (const Symbol name : names) add(name);
}

Sequence ControlFlow::read_trace(const Traces& log, std::size_t trace) {
    rows_.clear();
    lifecycles_.select_completions(log, trace, rows_);
    sequence_.resize(rows_.size());
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        sequence_[index] = activities_.intern(log.activities[rows_[index]]);
    }
    return sequence_;
}

}  // namespace knockon::event_log
